package dev.quern.intel.resource;

import dev.quern.abi.ScalarType;
import dev.quern.analysis.image.ImageUse;
import dev.quern.analysis.image.Origin;
import dev.quern.analysis.image.Problem;
import dev.quern.analysis.image.UseFinder;
import dev.quern.ir.Function;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** All that a kernel does with its images and samplers. Arguments are named by their positions. */
public final class ImageUses {
    private final List<Problem> problems = new ArrayList<>();
    private final List<ImageUse> uses;
    private final Map<Integer, MediaRole> roles;

    private ImageUses(Function kernel) {
        uses = List.copyOf(new UseFinder(kernel, problems).find());
        roles = new MediaArguments(kernel.kernelInfo(), uses, problems).classify();
    }

    /** Analyses a kernel in which every function that takes an image has been inlined. */
    public static ImageUses of(Function kernel) {
        return new ImageUses(kernel);
    }

    /** The errors found. If there are any, the other results are incomplete. */
    public List<Problem> problems() {
        return List.copyOf(problems);
    }

    /** Every image call, in the order of the code. */
    public List<ImageUse> all() {
        return uses;
    }

    /** The calls that take an image or sampler argument, or a literal sampler. */
    public List<ImageUse> taking(Origin origin) {
        return uses.stream().filter(use -> use.takes(origin)).toList();
    }

    /** Whether an image is read or written as {@code FLOAT}, {@code INT} or {@code UINT}. */
    public boolean isUsedAs(int image, ScalarType type) {
        return uses.stream()
                .anyMatch(use ->
                        use.call().sampledType() == type && use.images().getFirst() == image);
    }

    /** An argument's part in Intel's media extensions, or null if it is an ordinary one. */
    public @Nullable MediaRole roleOf(int argument) {
        return roles.get(argument);
    }

    /** Why no device of Quern's can run the kernel, or null if they can. */
    public @Nullable Problem whyUnrunnable() {
        for (ImageUse use : uses) {
            String reason =
                    switch (use.kind()) {
                        case MOTION_ESTIMATION ->
                                "device-side AVC motion estimation needs Intel's video hardware,"
                                        + " whose results have no exact public definition";
                        case VIDEO_ANALYTICS ->
                                "video analytics needs Intel's video hardware, whose results and"
                                        + " settings have no public definition";
                        default -> null;
                    };
            if (reason == null) continue;
            return new Problem(use.location(), "cannot run '" + use.call().name() + "': " + reason);
        }
        return null;
    }
}
