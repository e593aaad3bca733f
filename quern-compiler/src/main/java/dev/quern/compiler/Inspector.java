package dev.quern.compiler;

import dev.quern.analysis.Footprint;
import dev.quern.builtin.IrTypes;
import dev.quern.builtin.Overload;
import dev.quern.builtin.library.Library;
import dev.quern.builtin.type.CType;
import dev.quern.builtin.type.ImageType;
import dev.quern.builtin.type.PointerType;
import dev.quern.intel.resource.KernelResources;
import dev.quern.ir.Cloner;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Type;
import dev.quern.transform.PassDriver;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.pipeline.Pipeline;

import java.util.List;

/** Runs analyses on a copy of a kernel, as the front end or the IR reader gave it. */
public final class Inspector {
    private Inspector() {}

    /** A kernel's resources. The copy is optimised first, to see what private memory remains. */
    public static KernelResources inspect(Function kernel, Library library) {
        Function copy = Cloner.extractKernel(kernel);
        library.link(copy.module(), Inspector::takesImage);
        new PassDriver().run(Pipeline.afterLinking(), copy.module());
        return new KernelResources(copy);
    }

    /** Where the work-items of a kernel read and write its arguments. */
    public static Footprint footprint(Function kernel, Library library) {
        Function copy = Cloner.extractKernel(kernel);
        Module module = copy.module();
        for (Function fn : module.functions()) fn.traits().remove(Function.Trait.NO_INLINE);
        var driver = new PassDriver();
        var inline = new InlineCalls(Pipeline.cleanUp());
        driver.run(List.of(inline), module);
        library.link(module, Inspector::addressesNothing);
        // Once the library is inlined, its own questions would pass for the program's.
        int dimensions = Footprint.dimensionsAsked(copy);
        driver.run(List.of(inline), module);
        driver.run(Pipeline.toScalarLoops(), module);
        return new Footprint(copy, dimensions);
    }

    /** Whether a builtin's body can neither reach a buffer nor be part of a plain index. */
    private static boolean addressesNothing(Overload overload) {
        for (CType parameter : overload.parameters()) {
            if (parameter instanceof PointerType) return false;
        }
        return takesImage(overload)
                || !overload.isPure()
                || !(IrTypes.of(overload.result()).element() instanceof Type.Int);
    }

    private static boolean takesImage(Overload overload) {
        for (CType parameter : overload.parameters()) {
            if (parameter instanceof ImageType) return true;
        }
        return false;
    }
}
