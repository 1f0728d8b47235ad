# Short names for CMake's commands. Each first installs the packages that it lacks.
BUILD ?= build
SDK_TESTS ?= ON
VIEWER ?= ON
PREFIX ?= /usr/local
export CMAKE_GENERATOR ?= Ninja
export CMAKE_BUILD_PARALLEL_LEVEL ?= $(shell nproc)
CONFIGURE = cmake -S . -B $(BUILD) -DCMAKE_BUILD_TYPE=Release -DKERF_VIEWER=$(VIEWER) $(CMAKE_FLAGS)

.PHONY: all run install package test lint format bench clean
.NOTPARALLEL:

all:
	@scripts/install build
	@[ $(VIEWER) = OFF ] || scripts/install web || echo "Going on without those." >&2
	$(CONFIGURE)
	cmake --build $(BUILD) --target kerf_program kerf_cut_example

run: all
	$(BUILD)/kerf serve $(ARGS)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)" $(ARGS)

package: all
	@scripts/install package
	cpack --config $(BUILD)/CPackConfig.cmake -B $(BUILD)

test:
	@scripts/install test
	$(CONFIGURE) -DKERF_TESTS=ON -DKERF_SDK_TESTS=$(SDK_TESTS)
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error -j $(CMAKE_BUILD_PARALLEL_LEVEL) $(ARGS)

lint:
	@scripts/install lint
	$(CONFIGURE) -DKERF_TESTS=ON -DKERF_BENCHMARKS=ON
	cmake --build $(BUILD)
	scripts/lint $(BUILD)

format:
	@scripts/install lint
	scripts/lint --format

bench:
	@scripts/install bench
	$(CONFIGURE) -DKERF_BENCHMARKS=ON
	cmake --build $(BUILD) --target kerf_bench
	$(BUILD)/kerf_bench $(ARGS)

clean:
	rm -rf $(BUILD)
