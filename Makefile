# `make run` shows previewgen at work, `make test` tests it, and `make bench` measures it.
# Each uses JAVA_HOME if that is a JDK with value classes, and otherwise gets one.

.PHONY: run test bench

run:
	cargo build --release --locked
	scripts/demo target/release/previewgen

test:
	scripts/get-test-tools
	cargo test --workspace --locked --no-fail-fast -- $(TEST_FLAGS)

bench:
	scripts/get-test-tools
	cargo bench --locked --bench speed -- $(GROUPS)
