package dev.quern.runtime.core;

import dev.quern.abi.ImageFormat;
import dev.quern.abi.KernelInfo;
import dev.quern.abi.ScalarType;
import dev.quern.analysis.image.Problem;
import dev.quern.intel.resource.ImageUses;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.KernelFault;

import java.util.List;

/** Refuses launches that resource analysis shows to have no defined result. */
final class ImageChecks {
    private ImageChecks() {}

    static void requireRunnable(KernelInfo kernel, ImageUses uses) {
        List<Problem> problems = uses.problems();
        Problem problem = problems.isEmpty() ? uses.whyUnrunnable() : problems.getFirst();
        if (problem == null) return;
        throw new KernelFault(
                ErrorCode.UNSUPPORTED, kernel.name(), problem.location(), problem.message());
    }

    /** A kernel that uses an image both ways may be choosing by its format, so it passes. */
    static void requireFittingFormats(
            KernelInfo kernel, ImageUses uses, List<KernelArgument> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            if (!(arguments.get(i) instanceof KernelArgument.Image image)) continue;
            ImageFormat format = image.descriptor().format();
            boolean asFloats = uses.isUsedAs(i, ScalarType.FLOAT);
            boolean asIntegers =
                    uses.isUsedAs(i, ScalarType.INT) || uses.isUsedAs(i, ScalarType.UINT);
            if (asFloats == asIntegers || asIntegers == format.type().isInteger()) continue;
            throw new CodedException(
                    ErrorCode.INVALID_ARG_VALUE,
                    "kernel '%s' uses the texels of '%s' as %s, but they are %s"
                            .formatted(
                                    kernel.name(),
                                    kernel.parameters().get(i).name(),
                                    asFloats ? "floats" : "integers",
                                    format));
        }
    }
}
