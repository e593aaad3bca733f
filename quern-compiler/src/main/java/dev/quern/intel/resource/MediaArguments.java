package dev.quern.intel.resource;

import dev.quern.abi.KernelInfo;
import dev.quern.abi.Parameter;
import dev.quern.analysis.image.ImageCall.Kind;
import dev.quern.analysis.image.ImageUse;
import dev.quern.analysis.image.Origin;
import dev.quern.analysis.image.Problem;
import dev.quern.ir.Constant;
import dev.quern.ir.Inst;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Gives arguments their roles in Intel's media extensions, and checks those extensions' rules. */
final class MediaArguments {
    /** The only sub-group size with which the motion-estimation hardware works. */
    private static final int MOTION_SUB_GROUP_SIZE = 16;

    private final KernelInfo kernel;
    private final List<ImageUse> uses;
    private final List<Problem> problems;
    private final Map<Integer, MediaRole> roles = new HashMap<>();

    MediaArguments(KernelInfo kernel, List<ImageUse> uses, List<Problem> problems) {
        this.kernel = kernel;
        this.uses = uses;
        this.problems = problems;
    }

    /** The roles, by argument position. */
    Map<Integer, MediaRole> classify() {
        markByKernelName();
        for (ImageUse use : uses) {
            if (use.kind() == Kind.MEDIA_BLOCK) markBlock(use);
            if (use.kind() == Kind.MOTION_ESTIMATION && !use.images().isEmpty()) markMotion(use);
        }
        for (int i = 0; i < kernel.parameters().size(); i++) {
            if (roles.containsKey(i)) checkExclusive(i);
        }
        return roles;
    }

    /** IGC looks only at the kernel's name. Here the arguments' kinds and uses must fit too. */
    private void markByKernelName() {
        MediaRole.Operation operation = MediaRole.Operation.ofKernel(kernel.name());
        if (operation != null && is(0, Parameter.Image.class) && is(1, Parameter.Sampler.class)) {
            if (!isOrdinary(0) || isUsedBy(0, Kind.VIDEO_ANALYTICS)) {
                roles.put(0, new MediaRole(MediaRole.Kind.VIDEO_ANALYTICS_IMAGE, operation));
                roles.put(1, new MediaRole(MediaRole.Kind.VIDEO_ANALYTICS_SAMPLER, operation));
            }
        }
        if (hasMotionKernelName() && is(0, Parameter.Sampler.class) && !isUsedBy(0, Kind.READ)) {
            roles.put(0, new MediaRole(MediaRole.Kind.MEDIA_SAMPLER));
        }
    }

    private boolean hasMotionKernelName() {
        return switch (kernel.name()) {
            case "block_motion_estimate_intel",
                    "block_advanced_motion_estimate_check_intel",
                    "block_advanced_motion_estimate_bidirectional_check_intel" ->
                    true;
            default -> false;
        };
    }

    private boolean is(int index, Class<? extends Parameter.Kind> kind) {
        List<Parameter> parameters = kernel.parameters();
        return index < parameters.size() && kind.isInstance(parameters.get(index).kind());
    }

    private boolean isOrdinary(int image) {
        return isUsedBy(image, Kind.READ)
                || isUsedBy(image, Kind.WRITE)
                || isUsedBy(image, Kind.SUB_GROUP_BLOCK)
                || isUsedBy(1, Kind.READ);
    }

    private boolean isUsedBy(int index, Kind kind) {
        var argument = new Origin.Argument(index);
        return uses.stream().anyMatch(use -> use.kind() == kind && use.takes(argument));
    }

    private void markBlock(ImageUse use) {
        roles.put(use.images().getFirst(), new MediaRole(MediaRole.Kind.MEDIA_BLOCK_IMAGE));
        Inst call = use.call().inst();
        if (!(call.operand(1) instanceof Constant.Scalar width)
                || !(call.operand(2) instanceof Constant.Scalar height)) {
            report(use, "needs a width and a height that are known at compile time");
            return;
        }
        int elementBits = (call.type().isVoid() ? call.operand(3) : call).type().bits();
        long bytes = width.signed() * elementBits / Byte.SIZE;
        if (bytes < 4 || bytes > 32 || bytes % 4 != 0) {
            report(use, "has rows of " + bytes + " bytes; they must be 4, 8, ... or 32");
            return;
        }
        int tallest = bytes == 4 ? 64 : bytes == 8 ? 32 : bytes <= 16 ? 16 : 8;
        if (height.signed() < 1 || height.signed() > tallest) {
            report(
                    use,
                    "has %d rows; a block %d bytes wide may have 1 to %d"
                            .formatted(height.signed(), bytes, tallest));
        }
    }

    private void markMotion(ImageUse use) {
        for (int image : use.images()) roles.put(image, new MediaRole(MediaRole.Kind.MEDIA_IMAGE));
        if (use.sampler() instanceof Origin.Argument sampler) {
            roles.put(sampler.index(), new MediaRole(MediaRole.Kind.MEDIA_SAMPLER));
        }
        int size = kernel.requiredSubGroupSize();
        if (size != 0 && size != MOTION_SUB_GROUP_SIZE) {
            report(use, "needs sub-groups of 16, but the kernel requires " + size);
        }
        int source = use.images().getFirst();
        for (int reference : use.images().subList(1, use.images().size())) {
            if (follows(reference, source)) continue;
            report(
                    use,
                    ("needs its reference image %s declared after its source image %s,"
                                    + " with only images between them")
                            .formatted(quoted(reference), quoted(source)));
        }
    }

    private boolean follows(int reference, int source) {
        for (int i = source; i < reference; i++) {
            if (!is(i, Parameter.Image.class)) return false;
        }
        return reference >= source;
    }

    /** The hardware binds a media image in a form that allows no other access to its texels. */
    private void checkExclusive(int image) {
        ImageUse first = null;
        for (ImageUse use : uses) {
            boolean neutral = use.kind() == Kind.QUERY || use.kind() == Kind.SUB_GROUP_BLOCK;
            if (neutral || !use.images().contains(image)) continue;
            if (first == null) first = use;
            if (use.kind() == first.kind() || (!use.kind().isMedia() && !first.kind().isMedia())) {
                continue;
            }
            String message =
                    "inconsistent use of image %s: '%s' and '%s' cannot share an argument"
                            .formatted(quoted(image), use.call().name(), first.call().name());
            var other = new Problem(first.location(), "'" + first.call().name() + "' uses it here");
            problems.add(new Problem(use.location(), message, other));
            return;
        }
    }

    private String quoted(int parameter) {
        return "'" + kernel.parameters().get(parameter).name() + "'";
    }

    private void report(ImageUse use, String predicate) {
        problems.add(new Problem(use.location(), "'" + use.call().name() + "' " + predicate));
    }
}
