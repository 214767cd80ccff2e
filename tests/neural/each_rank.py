"""For a launcher: runs ``iparse ARGUMENTS``, and leaves this rank's last weights in the working folder."""

import os
from pathlib import Path

from safetensors.torch import save

from iparse_cli.commands.main import main
from iparse_cli.neural.training.trainer import Trainer

_check = Trainer._check


def _save_and_check(trainer):
    Path(f"rank{os.environ['RANK']}.safetensors").write_bytes(save(trainer.learner.state_dict()))
    return _check(trainer)


if __name__ == "__main__":
    Trainer._check = _save_and_check
    main()
