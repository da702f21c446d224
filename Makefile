# Short names for the CMake builds. Everything that they make goes under build/.
BUILD_PACKAGES := gcc libc6-dev cmake ninja-build pkgconf libjansson-dev libstb-dev libcsv-dev libexif-dev libsndfile1-dev \
	libsoxr-dev
HOST_TEST_PACKAGES := g++ libcmocka-dev python3-pytest python3-numpy python3-pil python3-flatbuffers
BOARD_PACKAGES := gcc-arm-none-eabi libnewlib-arm-none-eabi qemu-system-arm \
	gcc-riscv64-unknown-elf picolibc-riscv64-unknown-elf qemu-system-misc gcc-xtensa-lx106 picolibc-xtensa-lx106-elf
PACKAGING_PACKAGES := dpkg-dev file
INTEGRATION_PACKAGES := git g++ clang python3-venv arduino-builder gcc-mingw-w64-x86-64-win32 wine wine64
FUZZ_PACKAGES := clang libclang-rt-dev g++-multilib
LINT_PACKAGES := git clang-format clang-tidy shellcheck python3-venv
BOARDS := cortex-m4 cortex-m55 cortex-m0 rv32

export CTEST_PARALLEL_LEVEL ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all ci-packages demo dist packages check sanitized test test-host test-boards test-builds test-integration coverage fuzz differential bench lint clean
.NOTPARALLEL:

all:
	@scripts/need-packages $(BUILD_PACKAGES)
	@cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release --log-level=WARNING
	@cmake --build build

# What .ci/run needs, in one go, because its two halves could not both install at once.
ci-packages:
	@scripts/need-packages $(BUILD_PACKAGES) $(HOST_TEST_PACKAGES) $(BOARD_PACKAGES) $(PACKAGING_PACKAGES) \
		$(INTEGRATION_PACKAGES) $(FUZZ_PACKAGES) $(LINT_PACKAGES) python3-pytest-xdist espeak-ng

demo: all
	build/snug run examples/digits/digits.tflite --input examples/digits/digit.png --top 3
	build/snug plan examples/digits/digits.tflite --target cortex-m4 --mode compile

# The runtime as snug.c and snug.h, and the Arduino and PlatformIO library.
dist:
	scripts/dist build/dist

# A .deb and a tarball, in build/packages.
packages: all
	@scripts/need-packages $(PACKAGING_PACKAGES)
	cpack --config build/CPackConfig.cmake

# The quick answer: the C tests, and the static checks that take a second.
check: sanitized
	@scripts/need-packages git clang-format
	ctest --test-dir build/sanitized -E ^command_ --no-tests=error --output-on-failure
	scripts/check-layers
	scripts/manifests.py build/sanitized
	git ls-files -z --modified --others --exclude-standard '*.[ch]' | xargs -0 -r clang-format --dry-run --Werror

test: test-host test-boards test-builds

sanitized:
	@scripts/need-packages $(BUILD_PACKAGES) $(HOST_TEST_PACKAGES) $(BOARD_PACKAGES)
	cmake -S . -B build/sanitized -G Ninja -DSNUG_TESTS=ON -DSNUG_SANITIZE=ON "-DCMAKE_C_FLAGS=-O1 -g1" --log-level=WARNING
	cmake --build build/sanitized

test-host: sanitized
	ctest --test-dir build/sanitized --no-tests=error --output-on-failure

test-boards: all
	@scripts/need-packages $(BOARD_PACKAGES)
	for board in $(BOARDS); do scripts/board-test $$board || exit; done

# Other compilers and flags than the boards' own, with interrupts.
test-builds: all
	@scripts/need-packages $(BOARD_PACKAGES) clang python3-pytest python3-pytest-xdist
	PYTHONDONTWRITEBYTECODE=1 pytest-3 -q -p no:cacheprovider --numprocesses $(CTEST_PARALLEL_LEVEL) tests/builds

# Every route of docs/getting-started.md, outside the checkout. ROUTES names some of them; by default it is all.
test-integration: all
	@scripts/need-packages $(BOARD_PACKAGES) $(PACKAGING_PACKAGES) $(INTEGRATION_PACKAGES)
	tests/integration/run $(ROUTES)

# Line coverage of src/ by the host's C tests. Kernels for Arm compile to nothing here, so they count neither way.
coverage:
	@scripts/need-packages $(BUILD_PACKAGES) $(HOST_TEST_PACKAGES) $(BOARD_PACKAGES) gcovr
	cmake -S . -B build/coverage -G Ninja -DSNUG_TESTS=ON -DCMAKE_C_FLAGS=--coverage --log-level=WARNING
	cmake --build build/coverage
	find build/coverage -name '*.gcda' -delete
	ctest --test-dir build/coverage -E ^command_ --no-tests=error --output-on-failure
	gcovr --root . --filter src/ --fail-under-line 90 build/coverage

FUZZ_SECONDS ?= 1200
fuzz:
	for target in model model32 parser; do scripts/fuzz $$target $(FUZZ_SECONDS) $(FUZZ_FLAGS) || exit; done

# Random converted models against TFLM and LiteRT. DIFFERENTIAL takes the flags of differential.py.
differential: all
	@scripts/need-packages python3-venv
	python3 -m venv build/differential/venv
	build/differential/venv/bin/pip install --quiet --no-deps -r tests/differential/requirements.txt
	build/differential/venv/bin/python tests/differential/planted.py
	build/differential/venv/bin/python tests/differential/differential.py $(DIFFERENTIAL)

# Rewrites the tables in docs/. TABLES names some of them; by default it is all.
SHARED ?= ../shared
bench: all
	@scripts/need-packages $(HOST_TEST_PACKAGES) $(BOARD_PACKAGES) python3-venv
	cmake -B build -DSNUG_TESTS=ON --log-level=WARNING
	cmake --build build --target bench_planning bench_invoke bench_tokens
	cmake -B build -DSNUG_TESTS=OFF --log-level=WARNING
	python3 -m venv build/bench/venv
	build/bench/venv/bin/pip install --quiet -r bench/requirements.txt
	build/bench/venv/bin/python -B bench/report.py $(SHARED) $(TABLES)

# Reads the builds that `make test` leaves.
lint:
	@scripts/need-packages $(LINT_PACKAGES)
	scripts/lint

clean:
	rm -rf build
