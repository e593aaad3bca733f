package dev.quern.intel.resource;

import dev.quern.builtin.library.Library;
import dev.quern.compiler.Compiler;
import dev.quern.compiler.Inspector;
import dev.quern.ir.Module;
import dev.quern.options.Features;

/** Resource analysis of source text. */
final class Analyses {
    private static final Library LIBRARY = new Library(Features.ALL);

    private Analyses() {}

    /** The resources of a program's last kernel. */
    static KernelResources of(String source) {
        Module module = new Compiler(Features.ALL).compile(source, "-cl-std=CL2.0").module();
        return Inspector.inspect(module.kernels().getLast(), LIBRARY);
    }
}
