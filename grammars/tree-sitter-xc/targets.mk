.PHONY: grammar

# Needs the tree-sitter CLI of the version in .ci/packages/xc.conda.
grammar:
	cd grammars/tree-sitter-xc && npm install --ignore-scripts --no-package-lock && tree-sitter generate && tree-sitter test

.PHONY: xc-models

# Needs clang-14.
xc-models: $(VENV)/.installed
	$(BIN)/python -m tools.xcore
