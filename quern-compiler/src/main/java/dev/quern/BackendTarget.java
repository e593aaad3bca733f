package dev.quern;

import dev.quern.compiler.Backend;
import dev.quern.options.BuildOptions;
import dev.quern.options.Features;

import java.util.List;

/** Keeps the back end, whose methods take IR, out of the supported API. */
record BackendTarget(Backend backend) implements Target {
    @Override
    public Features features() {
        return backend.features();
    }

    @Override
    public List<BuildOptions.MacroOption> macros() {
        return backend.macros();
    }
}
