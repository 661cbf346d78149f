# make demo              install into .venv, and simulate AMOEBA water on the best platform
# make test              install likewise, and run the C++ and Python tests
# make test-install      try each way of installing, and the README's commands, in new environments
# make sanitize          run the C++ tests under AddressSanitizer and UndefinedBehaviorSanitizer
# make sanitize-threads  run THREADS_TESTS on the CPU platform under ThreadSanitizer
# make docs              build the manual as a site in build/docs
# make lint              run clang-format, clang-tidy (both from the system), ruff, mypy and the checks of the layout

PYTHON ?= python3
OPENMM_VERSION ?= 8.6.1
JOBS ?= $(shell nproc)
PYTEST_ARGS ?= -n $(shell echo $$(($(JOBS) < 4 ? $(JOBS) : 4)))
THREADS_GPUS ?= OFF
# That build has no AVX2 code, so it cannot choose the processor's best.
THREADS_TESTS ?= tests/physics tests/queries tests/variants tests/pitfalls tests/family tests/valence tests/dynamics tests/cpu \
	--deselect tests/cpu/test_instruction_sets.py::test_the_default_is_the_best_that_the_processor_has

VENV := $(CURDIR)/.venv
BIN := $(VENV)/bin
SANITIZE_DIR := $(CURDIR)/build/sanitize
THREADS_DIR := $(CURDIR)/build/threads
export POLAR_BUILD_DIR := $(CURDIR)/build/release
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
ifneq ($(shell command -v ccache),)
export CMAKE_CXX_COMPILER_LAUNCHER ?= ccache
# With paths relative to the checkout, the builds of test-install find what this one has compiled.
export CCACHE_BASEDIR := $(CURDIR)
# Without these, ccache skips every source that uses a precompiled header.
export CCACHE_SLOPPINESS := pch_defines,time_macros,include_file_ctime,include_file_mtime
endif

SOURCE_DIRS := cmake examples openmmapi physics platforms python serialization tests
PIP := "$(BIN)/python" -m pip --disable-pip-version-check

# Builds the wheel, with the tests ON or OFF, and installs it. Both share a build directory, so nothing is compiled twice.
define install_wheel
	rm -rf "$(POLAR_BUILD_DIR)/wheel"
	PATH="$(BIN):$$PATH" $(PIP) wheel --verbose --no-build-isolation --no-deps --wheel-dir "$(POLAR_BUILD_DIR)/wheel" \
		--config-settings=build-dir="$(POLAR_BUILD_DIR)" --config-settings=cmake.define.POLAR_BUILD_TESTS=$(1) .
	$(PIP) install --quiet --no-deps --force-reinstall "$(POLAR_BUILD_DIR)"/wheel/*.whl
endef

.PHONY: demo test test-install sanitize sanitize-threads docs lint install install-with-tests clean
.NOTPARALLEL:

demo: install
	"$(BIN)/python" examples/water_demo.py $(DEMO_ARGS)

test: install-with-tests
	"$(BIN)/ctest" --test-dir "$(POLAR_BUILD_DIR)" --parallel $(JOBS) --output-on-failure --no-tests=error
	"$(BIN)/python" -m pytest $(PYTEST_ARGS)

test-install: install-with-tests
	"$(BIN)/python" -m pytest tests/install $(PYTEST_ARGS)

sanitize: .venv/has-base
	PATH="$(BIN):$$PATH" cmake -S . -B "$(SANITIZE_DIR)" -G Ninja -DPython_EXECUTABLE="$(BIN)/python" \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-D_GLIBCXX_ASSERTIONS -DPOLAR_SANITIZE=address,undefined \
		-DPOLAR_BUILD_OPENCL=OFF -DPOLAR_BUILD_CUDA=OFF -DPOLAR_BUILD_AVX2=OFF -DPOLAR_BUILD_PYTHON=OFF
	"$(BIN)/cmake" --build "$(SANITIZE_DIR)" --target polar_tests polar_stage_tests
	"$(BIN)/ctest" --test-dir "$(SANITIZE_DIR)" --parallel $(JOBS) --output-on-failure --no-tests=error

# The devices are hidden, since a command that looks for the fastest would start their drivers' threads.
sanitize-threads: .venv/has-base .venv/has-test
	PATH="$(BIN):$$PATH" cmake -S . -B "$(THREADS_DIR)" -G Ninja -DPython_EXECUTABLE="$(BIN)/python" \
		-DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O1 -DPOLAR_SANITIZE=thread \
		-DPOLAR_BUILD_OPENCL=$(THREADS_GPUS) -DPOLAR_BUILD_CUDA=$(THREADS_GPUS) -DPOLAR_BUILD_AVX2=OFF -DPOLAR_BUILD_TESTS=OFF
	PATH="$(BIN):$$PATH" cmake --build "$(THREADS_DIR)"
	LD_PRELOAD="$$($(CXX) -print-file-name=libtsan.so) $$($(CXX) -print-file-name=libstdc++.so)" \
		TSAN_OPTIONS=halt_on_error=1 OPENBLAS_NUM_THREADS=1 PYTHONPATH="$(THREADS_DIR)/python$${PYTHONPATH:+:$$PYTHONPATH}" \
		POLAR_TEST_PLATFORMS=CPU-baseline OCL_ICD_VENDORS=/dev/null OCL_ICD_FILENAMES= CUDA_VISIBLE_DEVICES= \
		"$(BIN)/python" -m pytest --capture=sys $(THREADS_TESTS) $(PYTEST_ARGS)

docs: install-with-tests .venv/has-docs
	"$(BIN)/sphinx-build" --quiet --fail-on-warning --fresh-env docs build/docs

lint: install-with-tests .venv/has-lint
	find $(SOURCE_DIRS) -name '*.h' -o -name '*.cpp' -o -name '*.cc' | xargs clang-format --dry-run --Werror
	"$(BIN)/python" scripts/check_layout.py
	"$(BIN)/ruff" check
	"$(BIN)/ruff" format --check
	"$(BIN)/mypy"
	PYTHONPATH=python "$(BIN)/lint-imports" --no-cache
	"$(BIN)/python" scripts/run_clang_tidy.py --jobs $(JOBS) "$(POLAR_BUILD_DIR)" $$(find $(SOURCE_DIRS) -name '*.cpp')

install: .venv/has-base
	$(call install_wheel,OFF)

install-with-tests: .venv/has-test
	$(call install_wheel,ON)

clean:
	rm -rf .venv build

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/openmm-$(OPENMM_VERSION): | .venv/pyvenv.cfg
	rm -f .venv/openmm-*
	touch $@

# Each of these files lists what was installed for one purpose: building and running, or an extra of the package.
.venv/has-%: pyproject.toml scripts/list_requirements.py .venv/openmm-$(OPENMM_VERSION)
	$(PIP) install --quiet "tomli; python_version < '3.11'"
	"$(BIN)/python" scripts/list_requirements.py --openmm $(OPENMM_VERSION) $(filter-out base,$*) > $@.txt
	$(PIP) install --requirement $@.txt
	mv $@.txt $@
