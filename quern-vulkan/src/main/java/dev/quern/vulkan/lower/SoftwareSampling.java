package dev.quern.vulkan.lower;

import dev.quern.abi.ImageFormat;
import dev.quern.builtin.Overload;
import dev.quern.builtin.library.Library;
import dev.quern.builtin.type.ImageType;
import dev.quern.ir.Builder;
import dev.quern.ir.Constant;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.ir.Op;
import dev.quern.ir.Param;
import dev.quern.transform.Pass;
import dev.quern.transform.PassDriver;
import dev.quern.transform.call.InlineCalls;
import dev.quern.transform.lower.image.SpecializeImages;
import dev.quern.transform.pipeline.Pipeline;
import dev.quern.transform.scalar.RemoveUnusedSymbols;

import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;

/**
 * Gives image builtins the library's bodies, for known formats and samplers. All that is then asked
 * of an image is its address and its sizes, and only by the kernel itself.
 */
record SoftwareSampling(Variant.@Nullable Sampling sampling, Library library) implements Pass {
    @Override
    public boolean run(Module module) {
        if (sampling == null) return false;
        Function kernel = module.kernels().getFirst();
        Builder b = Builder.before(kernel.entry().afterPhis());
        var formats = new HashMap<Integer, SpecializeImages.Format>();
        for (Param param : kernel.params()) {
            Integer bits = sampling.samplers().get(param.index());
            if (bits != null) {
                param.replaceUsesWith(b.emit(Op.MAKE_SAMPLER, param.type(), Constant.i32(bits)));
            }
            ImageFormat format = sampling.formats().get(param.index());
            if (format != null) {
                formats.put(
                        param.index(),
                        new SpecializeImages.Format(format.order().code(), format.type().code()));
            }
        }
        var driver = new PassDriver();
        Pass inline = new InlineCalls(Pipeline.cleanUp());
        driver.run(List.of(inline), module);
        library.link(module, overload -> !isForImages(overload));
        driver.run(
                List.of(
                        new SpecializeImages(formats),
                        new RemoveUnusedSymbols(),
                        inline,
                        new RemoveUnusedSymbols()),
                module);
        return true;
    }

    /** The library's own helpers start with two underscores. */
    private static boolean isForImages(Overload overload) {
        return overload.name().startsWith("__")
                || overload.parameters().stream().anyMatch(ImageType.class::isInstance);
    }
}
