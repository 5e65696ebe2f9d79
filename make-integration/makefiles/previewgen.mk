# previewgen.mk, printed by `previewgen make include`. Set these, then include it:
#
#   PREVIEWGEN_MODULES   the modules to build; none means all that have markers
#   PREVIEWGEN_FLAGS     build options, as for the shell: --source src --classes mods
#   PREVIEWGEN_DEPS      your targets that must be made first, such as the regular classes
#   PREVIEWGEN_BUILD     the output folder
#   PREVIEWGEN           the binary
#
# Targets: preview, M-preview, preview-gensrc, preview-diff, preview-check and preview-clean.
# Your rules can depend on $(PREVIEWGEN_STAMPS), and on these in the output folder:
# lib/M-preview.jar, preview.args, support/preview/M and images/jdk/lib/modules.

PREVIEWGEN ?= previewgen
PREVIEWGEN_BUILD ?= build/previewgen

previewgen.goal := $(.DEFAULT_GOAL)

@COMMON@
previewgen.hash := \#
previewgen.parentheses := ( )
previewgen.word = $(subst $(previewgen.space),\ ,$1)
previewgen.refuse = $(foreach character,$2,$(if $(findstring $(character),$($1)), \
    $(error Make cannot express the '$(character)' in $1, which is $($1))))

$(call previewgen.refuse,PREVIEWGEN_BUILD,% : ; = | * ? [ \ $(previewgen.parentheses))
$(call previewgen.refuse,PREVIEWGEN_MODULES,% : ; = | * ? [ \ / $$ { $(previewgen.hash))
$(if $(PREVIEWGEN_BUILD),,$(error PREVIEWGEN_BUILD is empty))

previewgen.build := $(subst //,/,$(patsubst ~/%,$(HOME)/%,$(PREVIEWGEN_BUILD))/)
previewgen.state := $(previewgen.build)support/previewgen/make/
previewgen.names := $(if $(PREVIEWGEN_MODULES),$(sort $(PREVIEWGEN_MODULES:%=%-preview)),preview)
previewgen.modules := $(sort $(PREVIEWGEN_MODULES))
previewgen.stamp = $(call previewgen.word,$(previewgen.state)$1.stamp)
PREVIEWGEN_STAMPS := $(foreach name,$(previewgen.names),$(call previewgen.stamp,$(name)))

# $1 is the command, and $2 its modules.
previewgen.binary = $(if $(and $(word 2,$(PREVIEWGEN)),$(wildcard $(call previewgen.word,$(PREVIEWGEN)))),$(call previewgen.quote,$(PREVIEWGEN)),$(PREVIEWGEN))
previewgen.command = $(previewgen.binary) $1$(if $2, $(2:%=--module %)) --build $(call previewgen.quote,$(previewgen.build))

# What decides the result besides files. The depfile hands it back, so nothing in it may be special.
previewgen.encode = $(subst \,%5C,$(subst $(previewgen.hash),%23,$(subst $$,%24,$(subst %,%25,$1))))
previewgen.settings = $(call previewgen.encode,[$(PREVIEWGEN)][$(PREVIEWGEN_FLAGS)][$(previewgen.modules)][$(CURDIR)][$(or $(JAVA_HOME),$(PATH))][$(SOURCE_DATE_EPOCH)][$(wildcard previewgen.toml)])

# $1 is a phony target, $2 its command, and $3 its modules.
define previewgen.rule
previewgen.recorded :=
previewgen.lost :=
-include $$(call previewgen.word,$$(previewgen.state)$1.d)
ifneq ($$(previewgen.recorded)$$(strip $$(previewgen.lost)),$$(previewgen.settings))
$$(call previewgen.stamp,$1): previewgen-force
endif
$$(call previewgen.word,$$(previewgen.state)$1.d): ;
$$(call previewgen.stamp,$1): export PREVIEWGEN_SETTINGS = $$(previewgen.settings)
$$(call previewgen.stamp,$1): $$(PREVIEWGEN_DEPS)
	$$(previewgen.jobs)$$(call previewgen.command,$2,$$(or $$(previewgen.together),$3)) --depfile $$(call previewgen.quote,$$(previewgen.state)$1.d) $$(PREVIEWGEN_FLAGS)
$1: $$(call previewgen.stamp,$1)
.PHONY: $1
endef

# Outputs keep their time when their content stays. The empty recipe makes Make look at it again,
# which -n and -q would take for a change. $1 is below the output folder, and $2 its stamps.
define previewgen.output-rule
$$(call previewgen.word,$$(previewgen.build)$1): $$(foreach name,$2,$$(call previewgen.stamp,$$(name))) $(if $(previewgen.pretends),,;)
endef

$(foreach name,$(previewgen.names), \
    $(eval $(call previewgen.rule,$(name),run,$(filter $(name:%-preview=%),$(previewgen.modules)))))
$(eval $(call previewgen.rule,preview-gensrc,gensrc,$(previewgen.modules)))
$(foreach module,$(previewgen.modules),$(foreach output,lib/$(module)-preview.jar support/preview/$(module), \
    $(eval $(call previewgen.output-rule,$(output),$(module)-preview))))
$(foreach output,preview.args images/jdk/lib/modules, \
    $(eval $(call previewgen.output-rule,$(output),$(previewgen.names))))

# The first module's run builds them all at once, which leaves the others nothing to do.
preview: previewgen.together := $(previewgen.modules)
preview: $(PREVIEWGEN_STAMPS)

preview-diff:
	@$(call previewgen.command,diff,$(previewgen.modules)) $(PREVIEWGEN_FLAGS)

preview-check: $(PREVIEWGEN_DEPS)
	$(previewgen.jobs)$(call previewgen.command,check,$(previewgen.modules)) $(PREVIEWGEN_FLAGS)

preview-clean:
	$(call previewgen.command,clean)

# Make would spend most of an idle run trying its built-in rules on thousands of inputs. An empty
# pattern keeps most of them away. Those for RCS and SCCS can only be cancelled.
%.java:
%.class:
%/.:
%:: %,v
%:: RCS/%,v
%:: RCS/%
%:: s.%
%:: SCCS/s.%

.PHONY: preview preview-diff preview-check preview-clean previewgen-force

.DEFAULT_GOAL := $(previewgen.goal)
