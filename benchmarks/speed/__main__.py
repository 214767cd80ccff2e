"""Usage: python -m benchmarks.speed --help"""

import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from benchmarks.speed.inputs import FORMS, Inputs
from benchmarks.speed.jobs import CASES, FIRST, JOBS, PEER_CASES, Case, Job, forms_in
from benchmarks.speed.peers import PACKAGES, Peer, install
from benchmarks.speed.report import OURS, Report
from benchmarks.speed.timing import Result, RunFailed, Timer


def _selection(flag: str, name: str, choices: Iterable[str], explanation: str) -> Callable[..., Any]:
    """An option that may be repeated, and that selects everything when it is left out."""
    every = list(dict.fromkeys(choices))
    return click.option(flag, name, type=click.Choice(every), multiple=True, default=every, help=explanation)


def _commands(job: Job, cases: list[Case]) -> dict[Case, str]:
    cases = [case for case in cases if case.size != "million" or case.cores in job.million_on]
    cases = [step for case in cases for step in (case.start_up, case)] if forms_in(job.arguments) else []
    commands = {case: job.command(case.route) for case in [FIRST, *cases]}
    return {case: command for case, command in commands.items() if command}


def _other_peer(name: str, job: str, words: int, command: str) -> Peer:
    try:
        command.format_map(dict.fromkeys([*FORMS, "out"], ""))
        has_input = bool(forms_in(command))
    except KeyError, ValueError:
        has_input = False
    if not has_input or name == OURS:
        raise click.UsageError(f"--other needs a name of its own and a command that reads {{{'}, {'.join(FORMS)}}}")
    return Peer(name, job, words, command)


@click.command()
@_selection("--job", "jobs", JOBS, "Time only these jobs.")
@_selection("--size", "sizes", [case.size for case in [FIRST, *CASES]], "Only these inputs, and one sentence.")
@_selection("--route", "routes", [case.route for case in CASES], "Only through these.")
@_selection("--cores", "cores", [case.cores for case in CASES], "Only on these.")
@_selection("--peer", "packages", [*PACKAGES, "none"], "Only beside these peers.")
@click.option(
    "--other",
    "others",
    type=(str, click.Choice(list(JOBS)), click.IntRange(1), str),
    multiple=True,
    metavar="NAME JOB WORDS COMMAND",
    help="Another peer: its name, the job that it does, the size of its bulk input, and a shell command.",
)
@click.option("--scale", type=click.FloatRange(0, min_open=True), default=1.0, help="Multiplies the large inputs.")
@click.option("--shared", type=Path, default="../shared", show_default=True, help="Holds text/ and treebanks/.")
@click.option("--work", type=Path, default="build/bench", show_default=True, help="Keeps the inputs and the peers.")
def main(
    jobs: tuple[str, ...],
    sizes: tuple[str, ...],
    routes: tuple[str, ...],
    cores: tuple[str, ...],
    packages: tuple[str, ...],
    others: tuple[tuple[str, str, int, str], ...],
    scale: float,
    shared: Path,
    work: Path,
) -> None:
    """Time iparse's commands beside their peers, and print Markdown tables. Options that select may be repeated."""
    if not ((shared / "text").is_dir() and (shared / "treebanks").is_dir()):
        raise click.UsageError(f"{shared} has no text/ and treebanks/; name their folder with --shared")
    shared, work = shared.resolve(), work.expanduser().resolve()
    work.mkdir(parents=True, exist_ok=True)
    peers = [_other_peer(*other) for other in others]
    failures: list[str] = []
    for name, package in PACKAGES.items():
        if name in packages and package.job in jobs:
            try:
                peers.append(install(name, shared, work))
            except subprocess.CalledProcessError as error:
                failures.append(f"{name} could not be installed: {error}")

    cases = [case for case in CASES if case.size in sizes and case.route in routes and case.cores in cores]
    peer_cases = [FIRST, *(case for case in cases if case in PEER_CASES)]
    timer = Timer(Inputs(shared, work / "inputs"), work, scale)
    results: list[Result] = []
    for job in jobs:
        programs = [(OURS, JOBS[job].bulk, _commands(JOBS[job], cases))]
        programs += [
            (peer.name, peer.bulk, dict.fromkeys(peer_cases, peer.command)) for peer in peers if peer.job == job
        ]
        for program, bulk, commands in programs:
            try:
                results += timer.time(job, program, bulk, commands)
            except (RunFailed, subprocess.CalledProcessError) as error:
                failures.append(f"{job}, {program}: {error}")
    print(Report(results))
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
