package dev.quern.vulkan.lower;

import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageFormat;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;

/**
 * The facts about a launch that a module is compiled for.
 *
 * @param groupSize the three sizes of every group, or empty to leave them to the pipeline
 * @param trimsRange whether groups may overhang the range, so that some work-items must do nothing
 * @param checksBounds whether bad accesses are reported
 * @param toleratesReads whether a bad read gives zero, and is only noted
 * @param polls whether loops watch for cancellation
 * @param checksLoopCap whether the kernel finds out if the driver cut a loop short
 * @param saturated by position, the channel types of the Vulkan images that not every colour fits
 * @param software what to sample in software, or null if images are Vulkan's
 * @param views by position, the arguments that start inside a buffer, with the alignment of each
 */
public record Variant(
        List<Integer> groupSize,
        boolean trimsRange,
        boolean checksBounds,
        boolean toleratesReads,
        boolean polls,
        boolean checksLoopCap,
        Map<Integer, ChannelType> saturated,
        @Nullable Sampling software,
        Map<Integer, Integer> views) {
    /** No access is wider, so a view with this alignment needs no care. */
    public static final int FULL_ALIGNMENT = 16;

    /** A kernel as it is written. */
    public static final Variant PLAIN =
            new Variant(List.of(), false, false, false, false, false, Map.of(), null, Map.of());

    /** The format of each image and the bits of each sampler, by their arguments' positions. */
    public record Sampling(Map<Integer, ImageFormat> formats, Map<Integer, Integer> samplers) {}
}
