package dev.quern.runtime;

import dev.quern.abi.ImageFormat;
import dev.quern.abi.ScalarType;
import dev.quern.resource.KernelResources;
import dev.quern.resource.Problem;
import dev.quern.runtime.spi.Argument;

import java.util.List;
import java.util.Set;

/** Refuses launches that resource analysis shows to have no defined result. */
final class ImageChecks {
    private ImageChecks() {}

    static void requireRunnable(KernelResources resources) {
        List<Problem> problems = resources.problems();
        Problem problem = problems.isEmpty() ? resources.whyUnrunnable() : problems.getFirst();
        if (problem == null) return;
        throw new LaunchException(
                LaunchException.Kind.UNSUPPORTED,
                resources.kernel().name(),
                problem.location(),
                problem.message(),
                null);
    }

    /** A kernel that uses an image both ways may be choosing by its format, so it passes. */
    static void requireFittingFormats(KernelResources resources, List<Argument> arguments) {
        for (int i = 0; i < arguments.size(); i++) {
            if (!(arguments.get(i) instanceof Argument.Image image)) continue;
            ImageFormat format = image.descriptor().format();
            Set<ScalarType> used = resources.sampledTypes(i);
            boolean asFloats = used.contains(ScalarType.FLOAT);
            boolean asIntegers = used.size() > (asFloats ? 1 : 0);
            if (asFloats == asIntegers || asIntegers == format.type().isInteger()) continue;
            throw new ArgumentException(
                    "kernel '%s' uses the texels of '%s' as %s, but they are %s"
                            .formatted(
                                    resources.kernel().name(),
                                    resources.kernel().parameters().get(i).name(),
                                    asFloats ? "floats" : "integers",
                                    format));
        }
    }
}
