package dev.quern.bench.peer;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.quern.cli.host.Argument;
import dev.quern.cli.host.Grid;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.source.Source;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The first CPU device of an OpenCL loader's first platform. For one thread at a time. */
final class OpenClHost implements Host {
    private static final long DEVICE_TYPE_CPU = 2;
    private static final int DEVICE_MAX_WORK_GROUP_SIZE = 0x1004;
    private static final int DEVICE_IMAGE_SUPPORT = 0x1016;
    private static final int DEVICE_NAME = 0x102B;
    private static final int DEVICE_EXTENSIONS = 0x1030;
    private static final int PROGRAM_BUILD_LOG = 0x1183;

    private final OpenCl cl;
    private final List<String> defaultOptions;
    private final MemorySegment device;
    private final MemorySegment context;
    private final MemorySegment queue;
    private final Traits traits;

    OpenClHost(OpenCl cl, List<String> defaultOptions) {
        this.cl = cl;
        this.defaultOptions = defaultOptions;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment found = arena.allocate(ADDRESS);
            cl.call("clGetPlatformIDs", 1, found, NULL);
            cl.call("clGetDeviceIDs", found.get(ADDRESS, 0), DEVICE_TYPE_CPU, 1, found, NULL);
            device = found.get(ADDRESS, 0);
            context = cl.create("clCreateContext", NULL, 1, found, NULL, NULL);
        }
        queue = cl.create("clCreateCommandQueue", context, device, 0L);
        traits =
                new Traits(
                        deviceInfo(DEVICE_NAME).getString(0),
                        List.of(deviceInfo(DEVICE_EXTENSIONS).getString(0).split(" +", -1)),
                        deviceInfo(DEVICE_MAX_WORK_GROUP_SIZE).get(JAVA_LONG, 0),
                        deviceInfo(DEVICE_IMAGE_SUPPORT).get(JAVA_INT, 0) != 0);
    }

    private MemorySegment deviceInfo(int query) {
        return cl.info("clGetDeviceInfo", device, query);
    }

    @Override
    public Traits traits() {
        return traits;
    }

    @Override
    public Program build(Source source, List<String> options) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment texts = arena.allocateFrom(ADDRESS, arena.allocateFrom(source.text()));
            MemorySegment program = cl.create("clCreateProgramWithSource", context, 1, texts, NULL);
            return finish(program, optionLine(source, options));
        }
    }

    /** Builds a SPIR-V module. */
    Program build(byte[] spirv, List<String> options) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, spirv);
            MemorySegment program =
                    cl.create("clCreateProgramWithIL", context, bytes, bytes.byteSize());
            return finish(program, String.join(" ", options));
        }
    }

    private Program finish(MemorySegment program, String options) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment line = arena.allocateFrom(options);
            if (cl.status("clBuildProgram", program, 0, NULL, line, NULL, NULL) == 0) {
                return new Built(program);
            }
            String log =
                    cl.info("clGetProgramBuildInfo", program, device, PROGRAM_BUILD_LOG)
                            .getString(0);
            cl.call("clReleaseProgram", program);
            throw new HostException(log);
        }
    }

    private String optionLine(Source source, List<String> options) {
        var words = new ArrayList<String>();
        if (options.stream().noneMatch(word -> word.startsWith("-cl-std=")))
            words.addAll(defaultOptions);
        words.addAll(options);
        // A driver is given text, so it cannot look for headers beside the file by itself.
        Path folder = Path.of(source.name()).getParent();
        if (folder != null) words.addAll(List.of("-I", folder.toString()));
        words.replaceAll(word -> word.contains(" ") ? '"' + word + '"' : word);
        return String.join(" ", words);
    }

    @Override
    public void close() {
        cl.call("clReleaseCommandQueue", queue);
        cl.call("clReleaseContext", context);
    }

    private final class Built implements Program {
        private final MemorySegment program;

        Built(MemorySegment program) {
            this.program = program;
        }

        @Override
        public Launch prepare(String kernel, Grid grid, List<Argument> arguments) {
            var launch = new OpenClLaunch(cl, context, queue, program, kernel, grid);
            try {
                for (Argument argument : arguments) launch.add(argument);
                return launch;
            } catch (HostException e) {
                launch.close();
                throw e;
            }
        }

        @Override
        public void close() {
            cl.call("clReleaseProgram", program);
        }
    }
}
