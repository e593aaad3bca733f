package dev.quern.bench.speed;

import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_SAMPLER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
import static org.lwjgl.vulkan.VK10.VK_FORMAT_R8G8B8A8_UNORM;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.abi.Addressing;
import dev.quern.abi.Filter;
import dev.quern.abi.ImageDescriptor;
import dev.quern.abi.ImageFormat;
import dev.quern.abi.SamplerState;
import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.runtime.Program;
import dev.quern.runtime.spi.Launch;
import dev.quern.source.Source;
import dev.quern.vulkan.driver.Binding;
import dev.quern.vulkan.driver.Gpu;
import dev.quern.vulkan.driver.GpuBuffer;
import dev.quern.vulkan.driver.GpuImage;
import dev.quern.vulkan.driver.Samplers;
import dev.quern.vulkan.driver.Shader;
import dev.quern.vulkan.driver.Slot;
import dev.quern.vulkan.driver.Specialization;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Runs a workload's GLSL twin, {@code NAME.comp}, on the driver that the {@code vulkan} device
 * uses.
 *
 * <p>A twin takes its values as push constants and its buffers and images as bindings, each in the
 * order of the arguments. Its first image is read and any other is written; a sampler comes last.
 * It declares its own local memory.
 */
final class GlslHost implements Host {
    static final String NAME = "glsl";

    /** The local sizes that the {@code vulkan} device chooses in one and in two dimensions. */
    private static final List<List<Long>> GROUPS = List.of(List.of(128L), List.of(16L, 8L));

    private final Gpu gpu = Gpu.open("", -1, false, false);
    private final Samplers samplers = new Samplers(gpu);

    static boolean hasTwin(Workload workload) {
        return GlslHost.class.getResource(workload.name() + ".comp") != null;
    }

    @Override
    public Traits traits() {
        return new Traits(
                NAME, List.of(), gpu.adapter().limits().maxComputeWorkGroupInvocations(), true);
    }

    @Override
    public Program build(Source source, List<String> options) {
        byte[] spirv = compile(source.name().replace(".cl", ".comp"));
        return new Program() {
            @Override
            public Launch prepare(String kernel, Grid grid, List<Argument> arguments) {
                return new GlslLaunch(spirv, grid, arguments);
            }

            @Override
            public void close() {}
        };
    }

    private static byte[] compile(String resource) {
        try (InputStream text =
                Objects.requireNonNull(GlslHost.class.getResourceAsStream(resource))) {
            Path module = Files.createTempFile("quern-bench", ".spv");
            try {
                Process glslang =
                        new ProcessBuilder(
                                        "glslangValidator",
                                        "--target-env",
                                        "vulkan1.2",
                                        "--stdin",
                                        "-S",
                                        "comp",
                                        "-o",
                                        module.toString())
                                .redirectErrorStream(true)
                                .start();
                try (OutputStream in = glslang.getOutputStream()) {
                    text.transferTo(in);
                }
                String log = new String(glslang.getInputStream().readAllBytes(), UTF_8);
                if (glslang.onExit().join().exitValue() != 0) throw new IOException(log);
                return Files.readAllBytes(module);
            } finally {
                Files.delete(module);
            }
        } catch (IOException e) {
            throw new HostException(
                    "glslangValidator (Debian: glslang-tools) failed: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        samplers.close();
        gpu.close();
    }

    private final class GlslLaunch implements Launch {
        private final Map<Integer, GpuBuffer> buffers = new HashMap<>();
        private final Map<Integer, GpuImage> images = new HashMap<>();
        private final List<Slot> slots = new ArrayList<>();
        private final List<Binding> bindings = new ArrayList<>();
        private final ByteArrayOutputStream pushed = new ByteArrayOutputStream();
        private final Shader shader;
        private final long pipeline;
        private final int[] groups = {1, 1, 1};

        GlslLaunch(byte[] spirv, Grid grid, List<Argument> arguments) {
            for (int i = 0; i < arguments.size(); i++) add(i, arguments.get(i));
            if (!images.isEmpty()) {
                var edge = new SamplerState(false, Addressing.CLAMP_TO_EDGE, Filter.NEAREST);
                bind(VK_DESCRIPTOR_TYPE_SAMPLER, samplers.get(edge, false));
            }
            List<Long> local =
                    grid.local().isEmpty() ? GROUPS.get(grid.global().size() - 1) : grid.local();
            var constants = new HashMap<Integer, Integer>();
            for (int d = 0; d < local.size(); d++) {
                constants.put(d, local.get(d).intValue());
                groups[d] = (int) (grid.global().get(d) / local.get(d));
            }
            shader = new Shader(gpu, spirv, "main", slots, pushed.size(), null);
            pipeline = shader.pipeline(new Specialization(constants, 0, false));
        }

        private void add(int index, Argument argument) {
            switch (argument) {
                case Argument.Value(MemorySegment bytes) ->
                        pushed.writeBytes(bytes.toArray(ValueLayout.JAVA_BYTE));
                case Argument.Buffer(MemorySegment bytes) ->
                        bind(VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, upload(index, bytes).binding());
                case Argument.Unbacked _ -> {}
                case Argument.Image given -> {
                    var descriptor =
                            ImageDescriptor.of(
                                    given.shape(),
                                    ImageFormat.RGBA8,
                                    given.width(),
                                    given.height());
                    var image = new GpuImage(gpu, descriptor, VK_FORMAT_R8G8B8A8_UNORM);
                    GpuBuffer texels = upload(index, given.bytes());
                    gpu.run(commands -> commands.copy(texels, image));
                    bind(
                            images.isEmpty()
                                    ? VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
                                    : VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
                            image.binding());
                    images.put(index, image);
                }
                default -> throw new HostException("a GLSL twin cannot take " + argument);
            }
        }

        private void bind(int type, Binding binding) {
            slots.add(new Slot(0, slots.size(), type));
            bindings.add(binding);
        }

        private GpuBuffer upload(int index, MemorySegment bytes) {
            var buffer = new GpuBuffer(gpu, bytes.byteSize(), GpuBuffer.Place.DEVICE);
            buffers.put(index, buffer);
            try (var staging = new GpuBuffer(gpu, bytes.byteSize(), GpuBuffer.Place.HOST)) {
                staging.memory().copyFrom(bytes);
                gpu.run(commands -> commands.copy(staging, 0, buffer, 0, buffer.size()));
            }
            return buffer;
        }

        @Override
        public void run() {

            gpu.run(commands ->
                    commands.dispatch(shader, pipeline, bindings, pushed.toByteArray(), groups));
        }

        @Override
        public MemorySegment read(int argument) {
            GpuBuffer buffer = Objects.requireNonNull(buffers.get(argument));
            GpuImage image = images.get(argument);
            try (var staging = new GpuBuffer(gpu, buffer.size(), GpuBuffer.Place.HOST)) {
                gpu.run(commands -> {
                    if (image != null) commands.copy(image, staging);
                    else commands.copy(buffer, 0, staging, 0, buffer.size());
                });
                return MemorySegment.ofArray(staging.memory().toArray(ValueLayout.JAVA_BYTE));
            }
        }

        @Override
        public void close() {
            shader.close();
            images.values().forEach(GpuImage::close);
            buffers.values().forEach(GpuBuffer::close);
        }
    }
}
