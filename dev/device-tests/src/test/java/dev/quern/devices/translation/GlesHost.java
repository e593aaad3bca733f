package dev.quern.devices.translation;

import static dev.quern.spirv.reflect.Field.BINDING;
import static dev.quern.spirv.reflect.Field.ELEMENT_SIZE;
import static dev.quern.spirv.reflect.Field.OFFSET;
import static dev.quern.spirv.reflect.Field.ORDINAL;
import static dev.quern.spirv.reflect.Field.SIZE;
import static dev.quern.spirv.reflect.Field.SPEC_ID;
import static dev.quern.spirv.reflect.Field.X;
import static dev.quern.spirv.reflect.Field.Y;
import static dev.quern.spirv.reflect.Field.Z;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.options.BuildOptions;
import dev.quern.options.VulkanFeature;
import dev.quern.options.VulkanOptions;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;
import dev.quern.spirv.reflect.Entry;
import dev.quern.spirv.reflect.Reflection;
import dev.quern.testing.Tool;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs translations on OpenGL ES, bound as their modules' reflection says. HLSL gets there through
 * glslang and a second translation. It has no images.
 */
final class GlesHost implements Host {
    private static final int LARGEST_GROUP = 1024;

    /** HLSL has no builtin for the number of groups, so SPIRV-Cross declares this. */
    private static final String GROUP_COUNT = "cbuffer SPIRV_Cross_NumWorkgroups";

    private static final long GROUP_COUNT_BINDING = 31;

    private final Gles gles = new Gles();
    private final Language language;
    private final Path folder;
    private final VulkanOptions options;
    private final Target target;
    private final Map<String, Integer> programs = new HashMap<>();

    GlesHost(Language language, Path folder) {
        this.language = language;
        this.folder = folder;
        // llvmpipe shares its compiler, and so its faults, with lavapipe.
        options =
                language.options()
                        .with(
                                VulkanFeature.GLOBAL_OFFSET,
                                VulkanFeature.NO_MEMORY_BARRIERS,
                                VulkanFeature.PIN_LOOP_RESULTS,
                                VulkanFeature.RETIRE_IDLE_LANES,
                                VulkanFeature.HIDE_MERGE_MASKS);
        target = Target.vulkan(options);
    }

    @Override
    public Traits traits() {
        return new Traits("gles", options.features().extensions(), LARGEST_GROUP, false);
    }

    @Override
    public Program build(Source source, List<String> words) {
        IncludeResolver includes =
                IncludeResolver.files()
                        .or(IncludeResolver.files(Path.of(source.name()).getParent()));
        byte[] module;
        try {
            module =
                    Quern.compile(List.of(source), BuildOptions.parse(words), includes, target)
                            .bytes();
        } catch (BuildException e) {
            throw new HostException(String.valueOf(e.getMessage()));
        }
        var texts = new HashMap<String, String>();
        return new Program() {
            @Override
            public Launch prepare(String kernel, Grid grid, List<Argument> arguments) {
                String text =
                        texts.computeIfAbsent(kernel, _ -> language.translate(module, kernel));
                return new Dispatch(text, Reflection.read(module), kernel, grid, arguments);
            }

            @Override
            public void close() {
                programs.clear();
            }
        };
    }

    private int compile(String text) {
        if (language == Language.GLSL_ES) return gles.program(text);
        try {
            Path spirv = folder.resolve("hlsl.spv");
            String bound =
                    text.replace(
                            GROUP_COUNT, GROUP_COUNT + " : register(b" + GROUP_COUNT_BINDING + ")");
            Tool.of(Language.GLSLANG_HLSL, "-o", spirv).input(bound).run().output();
            return gles.program(Language.GLSL_ES.translate(Files.readAllBytes(spirv), "main"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        gles.close();
    }

    private final class Dispatch implements Launch {
        private final Reflection reflection;
        private final Grid grid;
        private final List<Argument> arguments;
        private final long[] local;
        private final Map<Integer, Integer> byArgument = new HashMap<>();
        private final Map<Long, Integer> byBinding = new HashMap<>();
        private final Map<Long, byte[]> values = new HashMap<>();
        private final Map<Long, Long> constants = new HashMap<>();
        private final int program;

        Dispatch(
                String text,
                Reflection reflection,
                String kernel,
                Grid grid,
                List<Argument> arguments) {
            this.reflection = reflection;
            this.grid = grid;
            this.arguments = arguments;
            local = axes(grid.local(), 1);
            reflection.entriesFor(kernel).forEach(this::take);
            values.forEach((binding, bytes) ->
                    byBinding.put(binding, gles.buffer(MemorySegment.ofArray(bytes))));
            for (int axis = 0; axis < 3; axis++) constants.putIfAbsent((long) axis, local[axis]);

            var specialized = new StringBuilder(text);
            int start = text.startsWith("#version") ? text.indexOf('\n') + 1 : 0;
            constants.forEach((id, value) ->
                    specialized.insert(
                            start, "#define SPIRV_CROSS_CONSTANT_ID_" + id + " " + value + "u\n"));
            program = programs.computeIfAbsent(specialized.toString(), GlesHost.this::compile);
        }

        private static long[] axes(List<Long> given, long absent) {
            var axes = new long[3];
            Arrays.setAll(axes, axis -> axis < given.size() ? given.get(axis) : absent);
            return axes;
        }

        private void take(Entry entry) {
            int ordinal = entry.has(ORDINAL) ? (int) entry.number(ORDINAL) : -1;
            switch (entry.op()) {
                case ARGUMENT_STORAGE_BUFFER ->
                        byBinding.put(entry.number(BINDING), buffer(ordinal));
                case ARGUMENT_POD_UNIFORM -> {
                    int offset = (int) entry.number(OFFSET), size = (int) entry.number(SIZE);
                    byte[] block =
                            Arrays.copyOf(
                                    values.getOrDefault(entry.number(BINDING), new byte[0]),
                                    offset + size);
                    MemorySegment.ofArray(block)
                            .asSlice(offset)
                            .copyFrom(((Argument.Value) arguments.get(ordinal)).bytes());
                    values.put(entry.number(BINDING), block);
                }
                case ARGUMENT_WORKGROUP -> {
                    long bytes = ((Argument.Unbacked) arguments.get(ordinal)).size();
                    constants.put(
                            entry.number(SPEC_ID), Math.ceilDiv(bytes, entry.number(ELEMENT_SIZE)));
                }
                case BUFFER_IDENTITY -> {
                    boolean isNull = arguments.get(ordinal) instanceof Argument.Unbacked;
                    constants.put(entry.number(SPEC_ID), isNull ? 0L : first(ordinal) + 1L);
                }
                case PROGRAM_SCOPE_VARIABLES_STORAGE_BUFFER ->
                        values.put(entry.number(BINDING), reflection.data(entry));
                case SPEC_CONSTANT_WORK_DIM ->
                        constants.put(entry.number(SPEC_ID), (long) grid.global().size());
                case SPEC_CONSTANT_GLOBAL_OFFSET -> {
                    long[] offset = axes(grid.offset(), 0);
                    for (int axis = 0; axis < 3; axis++)
                        constants.put(entry.number(List.of(X, Y, Z).get(axis)), offset[axis]);
                }
                case PROPERTY_REQUIRED_WORKGROUP_SIZE ->
                        Arrays.setAll(local, axis -> entry.number(List.of(X, Y, Z).get(axis)));
                case KERNEL,
                        LITERAL_SAMPLER,
                        SPEC_CONSTANT_WORKGROUP_SIZE,
                        WORKGROUP_VARIABLE_SIZE -> {}
                default -> throw new HostException("this host has no " + entry.op().label());
            }
        }

        private int first(int ordinal) {
            return arguments.get(ordinal) instanceof Argument.Same(int earlier) ? earlier : ordinal;
        }

        private MemorySegment contents(int ordinal) {
            return arguments.get(first(ordinal)) instanceof Argument.Buffer(MemorySegment bytes)
                    ? bytes
                    : MemorySegment.ofArray(new int[1]);
        }

        private int buffer(int ordinal) {
            return byArgument.computeIfAbsent(first(ordinal), _ -> gles.buffer(contents(ordinal)));
        }

        @Override
        public void run() {
            long[] groups = axes(grid.global(), 1);
            for (int axis = 0; axis < 3; axis++) {
                if (groups[axis] % local[axis] != 0)
                    throw new HostException("this host has no non-uniform groups");
                groups[axis] /= local[axis];
            }
            int[] counts = Arrays.stream(groups).mapToInt(count -> (int) count).toArray();
            byBinding.put(GROUP_COUNT_BINDING, gles.buffer(MemorySegment.ofArray(counts)));
            gles.dispatch(program, byBinding, groups);
        }

        @Override
        public MemorySegment read(int argument) {
            return gles.read(buffer(argument), contents(argument).byteSize());
        }

        /** The context owns the buffers. */
        @Override
        public void close() {}
    }
}
