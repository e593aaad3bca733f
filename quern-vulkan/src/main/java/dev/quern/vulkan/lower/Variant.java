package dev.quern.vulkan.lower;

import dev.quern.abi.ChannelType;
import dev.quern.abi.ImageFormat;
import dev.quern.back.vulkan.model.BufferPieces;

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
 * @param polling how loops watch for a timeout
 * @param checksLoopCap whether the kernel finds out if the driver cut a loop short
 * @param saturated by position, the channel types of the Vulkan images that not every colour fits
 * @param software what to sample in software, or null if images are Vulkan's
 * @param views by position, the arguments that start inside a buffer, with the alignment of each
 * @param pieces the arguments that take several descriptors
 */
public record Variant(
        List<Integer> groupSize,
        boolean trimsRange,
        boolean checksBounds,
        boolean toleratesReads,
        Polling polling,
        boolean checksLoopCap,
        Map<Integer, ChannelType> saturated,
        @Nullable Sampling software,
        Map<Integer, Integer> views,
        BufferPieces pieces) {
    /** How a work-item that is in a loop tells that the launch's time is up. */
    public enum Polling {
        NONE,
        /** It has made more iterations than any processor could in that time. */
        BY_COUNT,
        BY_CLOCK
    }

    /** No access is wider, so a view with this alignment needs no care. */
    public static final int FULL_ALIGNMENT = 16;

    /** A kernel as it is written. */
    public static final Variant PLAIN =
            new Variant(
                    List.of(),
                    false,
                    false,
                    false,
                    Polling.NONE,
                    false,
                    Map.of(),
                    null,
                    Map.of(),
                    BufferPieces.NONE);

    public boolean polls() {
        return polling != Polling.NONE;
    }

    /** The format of each image and the bits of each sampler, by their arguments' positions. */
    public record Sampling(Map<Integer, ImageFormat> formats, Map<Integer, Integer> samplers) {}
}
