previewgen.empty :=
previewgen.space := $(previewgen.empty) $(previewgen.empty)
previewgen.quote = '$(subst ','\'',$1)'

# A recipe gets the jobserver only if it is marked `+`, but then it also runs under -n, -q and -t.
previewgen.switches = $(filter-out --% -I% -O% -j% -l%,$(firstword -$(MAKEFLAGS)) $(filter -%,$(MAKEFLAGS)))
previewgen.pretends = $(strip $(foreach letter,n q t,$(findstring $(letter),$(previewgen.switches))))
previewgen.jobs = $(if $(previewgen.pretends),,+)
