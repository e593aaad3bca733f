package dev.quern.cli;

import static dev.quern.cli.Invocation.quern;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The text that the {@code vulkan} device's own steps leave. */
class VulkanDeviceStepsTest {
    private static final String STRAIGHT = "kernel void k(global int *p) { *p = 1; }";
    private static final String LOOP = "kernel void k(volatile global int *p) { while (*p) {} }";

    @TempDir Path directory;

    private String after(String passes, String source) throws IOException {
        Path file = Files.writeString(directory.resolve("k.cl"), source);
        return quern("opt", file, "--target", "vulkan-device", "--brief", "--passes", passes)
                .output();
    }

    @Test
    void onlyLoopsPollTheControlBlock() throws IOException {
        String polls = "add-control-block,poll-in-loops";
        assertEquals(after("add-control-block", STRAIGHT), after(polls, STRAIGHT));
        assertTrue(after(polls, LOOP).contains("ptr addrspace(1) @control"));
    }

    @Test
    void checkLoopCapEndsTheKernelWithALoop() throws IOException {
        assertFalse(after("add-control-block", STRAIGHT).contains("phi"));
        assertTrue(after("add-control-block,check-loop-cap", STRAIGHT).contains("phi"));
    }

    @Test
    void trimRangeComparesIdsWithTheRange() throws IOException {
        String result = after("trim-range", STRAIGHT);
        assertTrue(result.contains("@quern.global_size") && result.contains("br i1"), result);
    }

    @Test
    void addArgumentsPassesTheControlBlockAsABuffer() throws IOException {
        String result = after("add-arguments", LOOP);
        assertFalse(result.contains("@control"), result);
        assertTrue(result.contains("@k(ptr addrspace(1) %p, "), result);
    }
}
