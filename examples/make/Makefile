# Builds the module `geo` for any JDK since 17, and its value-class overlay for JDK 28.
# `make demo` runs it in both modes.

BIN := $(if $(JAVA_HOME),$(JAVA_HOME)/bin/)
PREVIEWGEN ?= previewgen

all: build/mods.stamp preview

PREVIEWGEN_MODULES := geo
PREVIEWGEN_FLAGS := --source src --classes build/mods
PREVIEWGEN_DEPS := build/mods.stamp
-include build/previewgen.mk

build/previewgen.mk:
	mkdir -p build
	$(PREVIEWGEN) make include > $@

PACKAGE := src/geo/com/example/geo
build/mods.stamp: src/geo/module-info.java $(PACKAGE) $(wildcard $(PACKAGE)/*.java)
	rm -rf build/mods
	"$(BIN)javac" -g --release 17 -d build/mods --module-source-path src --module geo
	touch $@

demo: build/mods.stamp build/previewgen/preview.args
	"$(BIN)java" -p build/mods -m geo/com.example.geo.Main
	"$(BIN)java" @build/previewgen/preview.args -p build/mods -m geo/com.example.geo.Main

clean:
	rm -rf build

.PHONY: all demo clean
.DELETE_ON_ERROR:
