package dev.quern.front.spirv;

import dev.quern.front.llvm.LlvmImport;
import dev.quern.ir.Module;
import dev.quern.ir.syntax.ModuleSyntax;
import dev.quern.options.Features;
import dev.quern.source.BuildException;
import dev.quern.source.Source;

import java.util.Map;

/** Makes a program of SPIR-V. */
public final class SpirvImport {
    private SpirvImport() {}

    /**
     * As {@link LlvmImport#program}, for a source that is SPIR-V.
     *
     * @throws BuildException if the module is damaged, or uses what Quern lacks
     */
    public static Module program(Source source, Features features) {
        return read(source, features, false);
    }

    /** As {@link LlvmImport#object}. The module shares what it imports and exports. */
    public static Module object(Source source, Features features) {
        return read(source, features, true);
    }

    private static Module read(Source source, Features features, boolean isObject) {
        var declared = new Declarations(source);
        var module = new ModuleTranslator(declared, source.specialization(), features);
        ModuleSyntax syntax =
                module.translate(isObject && declared.pointerBits() == features.pointerBits());
        return LlvmImport.normalize(syntax, module.shared(), features);
    }

    /** The tree of a module's kernels and exports, which {@link LlvmImport#module} takes. */
    public static ModuleSyntax syntax(Source source) {
        return new ModuleTranslator(new Declarations(source), source.specialization(), Features.ALL)
                .translate(true);
    }

    /**
     * The size in bytes of each specialization constant, by id. That of a boolean is 1.
     *
     * @throws BuildException if the source is not a module of kernels
     */
    public static Map<Integer, Integer> specializationSizes(Source source) {
        return new ModuleTranslator(new Declarations(source), Map.of(), Features.ALL)
                .constants.specializationSizes();
    }
}
