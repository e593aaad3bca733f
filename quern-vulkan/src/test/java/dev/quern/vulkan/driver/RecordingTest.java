package dev.quern.vulkan.driver;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.testing.Lavapipe;

import org.junit.jupiter.api.Test;
import org.lwjgl.util.vma.Vma;
import org.lwjgl.util.vma.VmaTotalStatistics;

import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

@Lavapipe.Tested
class RecordingTest {
    private static Gpu open() {
        var _ = Lavapipe.device();
        return Gpu.open("llvmpipe", -1, true, false);
    }

    @Test
    void onlyCommandsThatDependOnEachOtherHaveABarrier() {
        byte[] spirv =
                Quern.compile(
                                "kernel void k(global int *to, global int *from) { *to = *from; }",
                                Target.vulkan())
                        .bytes();
        List<Slot> slots =
                List.of(
                        new Slot(0, 0, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER),
                        new Slot(0, 1, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER));
        try (Gpu gpu = open();
                var shader = new Shader(gpu, spirv, "k", slots, 0, null);
                var a = new GpuBuffer(gpu, 16, GpuBuffer.Place.HOST);
                var b = new GpuBuffer(gpu, 16, GpuBuffer.Place.HOST);
                var c = new GpuBuffer(gpu, 16, GpuBuffer.Place.HOST);
                var d = new GpuBuffer(gpu, 16, GpuBuffer.Place.HOST)) {
            long pipeline = shader.pipeline(new Specialization(Map.of(0, 1), 0, false));
            a.memory().set(ValueLayout.JAVA_INT, 0, 7);
            var barriers = new ArrayList<Integer>();
            gpu.run(commands -> {
                BiConsumer<GpuBuffer, GpuBuffer> move =
                        (to, from) -> {
                            commands.dispatch(
                                    shader,
                                    pipeline,
                                    List.of(to.binding(), from.binding()),
                                    new byte[0],
                                    new int[] {1, 1, 1});
                            barriers.add(commands.barriers());
                        };
                move.accept(b, a);
                move.accept(c, a);
                commands.fill(d, 0, 16, 9);
                barriers.add(commands.barriers());
                // A write after a read, a read after a write, and a write after a write.
                move.accept(a, d);
                move.accept(b, a);
                move.accept(b, c);
            });
            assertEquals(List.of(0, 0, 0, 1, 2, 3), barriers);
            assertEquals(9, a.memory().get(ValueLayout.JAVA_INT, 0));
            assertEquals(7, b.memory().get(ValueLayout.JAVA_INT, 0));
        }
    }

    @Test
    void smallBuffersShareAllocationsAndStagingMemoryIsKept() {
        try (Gpu gpu = open()) {
            List<GpuBuffer> buffers =
                    Stream.generate(() -> new GpuBuffer(gpu, 1000, GpuBuffer.Place.DEVICE))
                            .limit(5000)
                            .toList();
            var statistics = VmaTotalStatistics.create();
            Vma.vmaCalculateStatistics(gpu.allocator(), statistics);
            buffers.forEach(GpuBuffer::close);
            assertEquals(1, statistics.total().statistics().blockCount());

            var blocks = new HashSet<HostBlock>();
            for (int i = 0; i < 3; i++) gpu.run(commands -> blocks.add(commands.borrow(1 << 20)));
            assertEquals(1, blocks.size());
        }
    }
}
