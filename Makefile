PYTHON ?= python3
BIN := .venv/bin
# Where the treebanks and text for the bundled models are, and where their training goes.
SHARED ?= ../shared
WORK ?= build/models
TREEBANKS := $(SHARED)/treebanks

.PHONY: install demo test lint bench experiment en-teacher en-incremental en-transition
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
	$(BIN)/pytest -q

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: install
	@$(BIN)/python -m benchmarks.speed --shared $(SHARED) $(BENCH)

experiment: install
	$(MAKE) -f benchmarks/bottleneck/runs.mk SHARED=$(SHARED) OUT=$(WORK)/$@ IPARSE=$(BIN)/iparse PYTHON=$(BIN)/python

# Distillation: the teacher learns from treebanks, labels other text, and the bundled model learns from both.
LABELLED := $(addprefix $(WORK)/labelled/,ewt.mrg gum.mrg craft.mrg wikipedia.mrg prose.mrg)
LABEL = mkdir -p $(@D) && $(BIN)/iparse parse --model $(WORK)/en-teacher --format ptb -o $@
WIKIPEDIA := $(SHARED)/text/wikipedia.txt.xz

en-teacher: $(WORK)/en-teacher/config.json

en-incremental: $(LABELLED)
	$(BIN)/iparse train $(TREEBANKS)/masc/train.mrg.xz $^ \
		--dev $(TREEBANKS)/masc/dev.mrg --recipe $@ --out $(WORK)/$@ --resume $(SETTINGS)

$(WORK)/en-teacher/config.json: $(WORK)/gum-train.mrg
	$(BIN)/iparse train $(TREEBANKS)/masc/train.mrg.xz $< $(TREEBANKS)/craft/train.mrg.xz \
		--dev $(TREEBANKS)/masc/dev.mrg --recipe en-teacher --out $(@D) --resume $(SETTINGS)

$(LABELLED): $(WORK)/en-teacher/config.json
$(WORK)/labelled/ewt.mrg:
	$(LABEL) $(TREEBANKS)/ewt/train.conllu.xz
$(WORK)/labelled/gum.mrg:
	$(LABEL) $(WORK)/gum-train.mrg
$(WORK)/labelled/craft.mrg:
	$(LABEL) $(TREEBANKS)/craft/train.mrg.xz
$(WORK)/labelled/wikipedia.mrg: $(WORK)/wikipedia.tokens
	$(LABEL) --input tokens $<
$(WORK)/labelled/prose.mrg: $(WORK)/prose.tokens
	$(LABEL) --input tokens $<

$(WORK)/wikipedia.tokens: $(WIKIPEDIA)
$(WORK)/prose.tokens: $(filter-out $(WIKIPEDIA),$(sort $(wildcard $(SHARED)/text/*.txt.xz)))
$(WORK)/%.tokens: | install
	mkdir -p $(WORK)
	$(BIN)/python scripts/split_text.py $^ > $@

en-transition: $(WORK)/gum-train.conllu $(WORK)/vectors.txt
	$(BIN)/iparse train $(TREEBANKS)/ewt/train.conllu.xz $< --dev $(TREEBANKS)/ewt/dev.conllu \
		--recipe $@ --set vectors=$(WORK)/vectors.txt --out $(WORK)/$@ --resume

$(WORK)/gum-train.%: | install
	mkdir -p $(WORK)
	$(BIN)/python scripts/select_commercial_gum.py $(TREEBANKS)/gum train.$*.xz > $@

$(WORK)/vectors.txt: | install
	mkdir -p $(WORK)
	$(BIN)/python scripts/count_vectors.py $(SHARED)/text/*.txt.xz > $@
