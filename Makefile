PYTHON ?= python3
BIN := .venv/bin
# Where the treebanks and text for the bundled models are, and where their training goes.
SHARED ?= ../shared
WORK ?= build/models
TREEBANKS := $(SHARED)/treebanks

.PHONY: install demo test lint bench experiment en-teacher labelled en-accurate en-incremental en-transition en-transition-first bundle segmenter
.DELETE_ON_ERROR:

install: $(BIN)/iparse

$(BIN)/iparse: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/iparse tag examples/sentences.txt
	$(BIN)/iparse parse examples/sentences.txt

test: install
	$(BIN)/pytest -q --numprocesses auto --maxprocesses 4 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: install
	@$(BIN)/python -m benchmarks.speed --shared $(SHARED) $(BENCH)

experiment: install
	$(MAKE) -f benchmarks/bottleneck/runs.mk SHARED=$(SHARED) OUT=$(WORK)/$@ IPARSE=$(BIN)/iparse PYTHON=$(BIN)/python

# Distillation: the teacher learns from treebanks and labels other text, and the bundled models learn from both.
# Every stage resumes. PARTS says which of the text's 60 shuffled parts to label and learn from.
PARTS ?= $(shell seq -w 1 18)
# The commit whose bundled models are continued.
START ?= cd8b05e
MASC := $(TREEBANKS)/masc/train.mrg.xz
EWT := $(TREEBANKS)/ewt/train.conllu.xz
GUM := $(WORK)/gum-train.conllu
TRAIN = $(BIN)/iparse train --dev $(TREEBANKS)/masc/dev.mrg --dev $(TREEBANKS)/ewt/dev.conllu --resume $(SETTINGS)
TEACHER := $(WORK)/en-teacher/config.json
LABELLED := $(WORK)/labelled
LABEL = mkdir -p $(addprefix $(LABELLED)/,brackets dependencies treebanks) \
	&& $(BIN)/python scripts/label_text.py $(WORK)/en-teacher $<
# Each treebank's sentences with the kind of tree that they lack, and then the text with both.
OTHER_TREES := $(addprefix $(LABELLED)/treebanks/,masc.conllu ewt.mrg gum.mrg)
STUDENT_DATA := $(MASC) $(EWT) $(GUM) $(OTHER_TREES) $(LABELLED)/brackets $(LABELLED)/dependencies

en-teacher: $(TEACHER)

$(TEACHER): $(WORK)/gum-train.mrg $(GUM)
	$(TRAIN) $(MASC) $(EWT) $^ --recipe en-teacher --out $(@D)

labelled: $(PARTS:%=$(LABELLED)/brackets/%.mrg) $(OTHER_TREES)

$(LABELLED)/brackets/%.mrg: $(WORK)/text/%.tokens $(TEACHER)
	$(LABEL) $@ $(LABELLED)/dependencies/$*.conllu
$(LABELLED)/treebanks/masc.conllu: $(MASC) $(TEACHER)
	$(LABEL) /dev/null $@
$(LABELLED)/treebanks/ewt.mrg: $(EWT) $(TEACHER)
	$(LABEL) $@ /dev/null
$(LABELLED)/treebanks/gum.mrg: $(GUM) $(TEACHER)
	$(LABEL) $@ /dev/null

$(PARTS:%=$(WORK)/text/%.tokens): $(WORK)/text/done ;
$(WORK)/text/done: | install
	$(BIN)/python scripts/split_text.py $(@D) 60 $(sort $(wildcard $(SHARED)/text/*.txt.xz))
	touch $@

# Both start from the earlier en-incremental. They learn their new heads from the treebanks alone, and then from the
# teacher's trees too. en-accurate has one more stage on those.
RECIPE_accurate := en-accurate
RECIPE_incremental := en-incremental-continued
DISTIL = $(TRAIN) $(STUDENT_DATA) --init $(<D) --set 'data.weights=[1.0, 2.0, 2.0, 1.0, 1.0, 1.0, 1.0, 1.0]'
.PRECIOUS: $(WORK)/%-heads/config.json $(WORK)/%-distilled/config.json

en-accurate: $(WORK)/accurate-distilled/config.json
	$(DISTIL) --recipe en-accurate-last --out $(WORK)/$@

en-incremental: $(WORK)/incremental-distilled/config.json
	ln -sfn incremental-distilled $(WORK)/$@

$(WORK)/%-distilled/config.json: $(WORK)/%-heads/config.json | labelled
	$(DISTIL) --recipe $(RECIPE_$*) --out $(@D)

$(WORK)/%-heads/config.json: $(WORK)/start/models $(GUM)
	$(TRAIN) $(MASC) $(EWT) $(GUM) --recipe $(RECIPE_$*) --init $</en-incremental --out $(@D) \
		--set 'data.weights=[0.6, 1.5, 1.5]' --set training.epochs=1 --set training.store=float32 \
		--set training.encoder_rate=1.5e-4 --set training.rate=2.5e-4

# Each stage has parts of its own, so that the tagger's mistakes on them are those that it makes on new text.
TRAIN_TRANSITION = $(BIN)/iparse train $(EWT) $(GUM) --dev $(TREEBANKS)/ewt/dev.conllu --resume $(SETTINGS)
ARCS := $(PARTS:%=$(LABELLED)/dependencies/%.conllu)

en-transition: $(WORK)/transition-continued/config.json
	cat $(wordlist 9,60,$(ARCS)) > $(LABELLED)/later.conllu
	$(TRAIN_TRANSITION) $(LABELLED)/later.conllu --recipe en-transition-last --init $(<D) --out $(WORK)/$@

$(WORK)/transition-continued/config.json: $(WORK)/start/models $(GUM) | labelled
	cat $(wordlist 1,8,$(ARCS)) > $(LABELLED)/earlier.conllu
	$(TRAIN_TRANSITION) $(LABELLED)/earlier.conllu --recipe en-transition-continued --init $</en-transition --out $(@D)

# The training that START's en-transition had.
en-transition-first: $(GUM) $(WORK)/vectors.txt
	$(TRAIN_TRANSITION) --recipe en-transition --set vectors=$(WORK)/vectors.txt --out $(WORK)/$@

$(WORK)/start/models:
	mkdir -p $(@D)
	git archive $(START) models | tar -x -C $(@D)

bundle: $(GUM)
	for name in en-accurate en-incremental en-transition; do \
		$(BIN)/python scripts/bundle_model.py $(WORK)/$$name models/$$name $(EWT) $(GUM) || exit; \
	done
	$(MAKE) segmenter

segmenter: $(GUM)
	$(BIN)/python scripts/train_english_segmenter.py $(EWT) $< --into models/en-*/

$(WORK)/gum-train.%: | install
	mkdir -p $(WORK)
	$(BIN)/python scripts/select_commercial_gum.py $(TREEBANKS)/gum train.$*.xz > $@

$(WORK)/vectors.txt: | install
	mkdir -p $(WORK)
	$(BIN)/python scripts/count_vectors.py $(SHARED)/text/*.txt.xz > $@
