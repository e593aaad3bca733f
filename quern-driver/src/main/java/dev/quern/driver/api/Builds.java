package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.options.LanguageVersion;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.spi.CodedException;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * {@code clBuildProgram}, {@code clCompileProgram} and {@code clLinkProgram}. Each waits for its
 * work.
 */
final class Builds {
    /** The host may have changed its directory since the JVM noted it. */
    static final Path WORKING_DIRECTORY = Path.of("/proc/self/cwd");

    private static final String CREATE_LIBRARY = "-create-library";
    private static final String ENABLE_LINK_OPTIONS = "-enable-link-options";

    /** Makes a program's binary for one device. */
    private interface Step {
        Binary run(ClDevice device, BuildOptions options);
    }

    /** The failure of one device's build, as its call is to report it. */
    private record Statuses(int badOptions, int failure) {}

    private Builds() {}

    static void build(Call call) {
        ClProgram program = ClProgram.of(call.word(0));
        List<ClDevice> devices = devices(call, program.devices);
        Callback callback = Callback.optional(call, 4);
        for (ClDevice device : devices)
            require(
                    program.isCompilable() || program.given(device) != null,
                    CL_INVALID_OPERATION,
                    "the program was made by linking");
        run(
                program,
                devices,
                call.word(3),
                new Statuses(CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE),
                callback,
                (device, options) -> {
                    Binary given = program.given(device);
                    if (given == null) return translate(program, device, options, files(), false);
                    return given.kind() == Binary.Kind.EXECUTABLE
                            ? given
                            : Binary.link(List.of(given), Binary.Kind.EXECUTABLE, options);
                });
    }

    static void compile(Call call) {
        ClProgram program = ClProgram.of(call.word(0));
        List<ClDevice> devices = devices(call, program.devices);
        IncludeResolver includes =
                program.il != null
                        ? IncludeResolver.none()
                        : IncludeResolver.of(headers(call)).or(files());
        Callback callback = Callback.optional(call, 7);
        require(program.isCompilable(), CL_INVALID_OPERATION, "the program has no source");
        run(
                program,
                devices,
                call.word(3),
                new Statuses(CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE),
                callback,
                (device, options) -> translate(program, device, options, includes, true));
    }

    private static Map<String, String> headers(Call call) {
        int count = call.count(4);
        require(
                (count == 0) == (call.word(5) == 0) && (count == 0) == (call.word(6) == 0),
                CL_INVALID_VALUE,
                "the headers, their names and their number disagree");
        var headers = new HashMap<String, String>();
        for (int i = 0; i < count; i++) {
            byte[] text = ClProgram.of(Pointers.getWord(call.word(5), i)).source;
            if (text == null) throw new Refusal(CL_INVALID_OPERATION, "a header has no source");
            headers.putIfAbsent(
                    Pointers.getString(Pointers.getWord(call.word(6), i)), new String(text, UTF_8));
        }
        return headers;
    }

    private static IncludeResolver files() {
        return IncludeResolver.files(WORKING_DIRECTORY);
    }

    /** A program that fails to link is still returned, for its log. */
    static ClProgram link(Call call) {
        ClContext context = ClContext.of(call.word(0));
        List<ClDevice> devices = devices(call, context.devices);
        require(call.count(4) > 0, CL_INVALID_VALUE, "num_input_programs is 0");
        Callback callback = Callback.optional(call, 6);
        var inputs = new ArrayList<ClProgram>();
        for (long handle : Pointers.getWords(call.pointer(5, "input_programs"), call.count(4))) {
            inputs.add(ClProgram.of(handle));
            require(
                    inputs.getLast().context() == context,
                    CL_INVALID_PROGRAM,
                    "an input belongs to another context");
        }
        String text = Pointers.getString(call.word(3));
        List<String> words = linkWords(text);
        Binary.Kind kind =
                words.remove(CREATE_LIBRARY) ? Binary.Kind.LIBRARY : Binary.Kind.EXECUTABLE;
        require(
                !words.remove(ENABLE_LINK_OPTIONS) || kind == Binary.Kind.LIBRARY,
                CL_INVALID_LINKER_OPTIONS,
                ENABLE_LINK_OPTIONS + " needs " + CREATE_LIBRARY);
        BuildOptions options = linkOptions(words);
        var parts = new LinkedHashMap<ClDevice, List<Binary>>();
        for (ClDevice device : devices) {
            List<Binary> binaries = linkable(inputs, device);
            if (!binaries.isEmpty()) parts.put(device, binaries);
        }
        require(
                !parts.isEmpty(),
                CL_INVALID_OPERATION,
                "no input is a compiled object or a library");
        var program = new ClProgram(context, devices, null, null, Map.of());
        boolean failed = false;
        for (var part : parts.entrySet()) {
            Build build =
                    attempt(
                            program,
                            part.getKey(),
                            text,
                            () -> Binary.link(part.getValue(), kind, options));
            failed |= build.status() == CL_BUILD_ERROR;
        }
        callback.call(program.handle());
        if (failed) Pointers.putInt(call.word(8), CL_LINK_PROGRAM_FAILURE);
        return program;
    }

    private static List<String> linkWords(String text) {
        try {
            return new ArrayList<>(BuildOptions.split(text));
        } catch (BuildException e) {
            throw new Refusal(CL_INVALID_LINKER_OPTIONS, String.valueOf(e.getMessage()));
        }
    }

    private static BuildOptions linkOptions(List<String> words) {
        try {
            return BuildOptions.parse(words);
        } catch (BuildException e) {
            throw new Refusal(CL_INVALID_LINKER_OPTIONS, String.valueOf(e.getMessage()));
        }
    }

    /** The inputs' objects and libraries for a device: one of each input, or none at all. */
    private static List<Binary> linkable(List<ClProgram> inputs, ClDevice device) {
        var binaries = new ArrayList<Binary>();
        for (ClProgram input : inputs) {
            Build build = input.build(device);
            require(
                    build.status() != CL_BUILD_IN_PROGRESS,
                    CL_INVALID_OPERATION,
                    "an input is still being built");
            Binary binary = build.binary();
            if (binary != null && binary.kind() != Binary.Kind.EXECUTABLE) binaries.add(binary);
        }
        require(
                binaries.isEmpty() || binaries.size() == inputs.size(),
                CL_INVALID_OPERATION,
                "only some inputs are compiled for a device");
        return binaries;
    }

    /** The devices that a call's second and third arguments name, or else all. */
    private static List<ClDevice> devices(Call call, List<ClDevice> all) {
        require(
                (call.count(1) == 0) == (call.word(2) == 0),
                CL_INVALID_VALUE,
                "device_list and its length disagree");
        return call.count(1) == 0 ? all : ClDevice.among(all, call.word(2), call.count(1));
    }

    private static void run(
            ClProgram program,
            List<ClDevice> devices,
            long optionsAddress,
            Statuses statuses,
            Callback callback,
            Step step) {
        String text = Pointers.getString(optionsAddress);
        program.startBuild(devices, text);
        Refusal refusal = null;
        try {
            // Hosts that pass no options at all get their kernels' parameters described elsewhere
            // too.
            BuildOptions options =
                    optionsAddress == 0
                            ? BuildOptions.NONE.with(Flag.KERNEL_ARG_INFO)
                            : BuildOptions.parse(text);
            for (ClDevice device : devices) {
                Build build = attempt(program, device, text, () -> step.run(device, options));
                if (build.status() == CL_BUILD_ERROR)
                    refusal = new Refusal(statuses.failure(), build.log().strip());
            }
        } catch (BuildException badOptions) {
            for (ClDevice device : devices) fail(program, device, text, badOptions.getMessage());
            refusal = new Refusal(statuses.badOptions(), String.valueOf(badOptions.getMessage()));
        }
        callback.call(program.handle());
        if (refusal != null) throw refusal;
    }

    /** Gives a program its build for a device, whatever goes wrong. */
    private static Build attempt(
            ClProgram program, ClDevice device, String options, Supplier<Binary> work) {
        long start = System.nanoTime();
        Build build = settle(program, device, options, work);
        if (Settings.PROFILER != null) {
            boolean hasFailed = build.status() == CL_BUILD_ERROR;
            Settings.PROFILER.built(
                    origin(program, device), device.core, build.program(), start, hasFailed);
        }
        return build;
    }

    private static String origin(ClProgram program, ClDevice device) {
        if (program.isCompilable()) return program.il != null ? "from SPIR-V" : "from source";
        return program.given(device) != null ? "from a binary" : "by linking";
    }

    private static Build settle(
            ClProgram program, ClDevice device, String options, Supplier<Binary> work) {
        try {
            Binary binary = work.get();
            DeviceProgram loaded =
                    binary.kind() == Binary.Kind.EXECUTABLE
                            ? DeviceProgram.load(program.context().core, device.core, binary)
                            : null;
            Build build = Build.succeeded(options, binary, loaded);
            program.setBuild(device, build);
            return build;
        } catch (CodedException | BuildException e) {
            return fail(program, device, options, e.getMessage());
        } catch (RuntimeException | Error e) {
            return fail(program, device, options, "error: the compiler failed: " + e);
        }
    }

    private static Build fail(
            ClProgram program, ClDevice device, String options, @Nullable String log) {
        Build build = Build.unfinished(CL_BUILD_ERROR, options, log + "\n", program.given(device));
        program.setBuild(device, build);
        return build;
    }

    /**
     * With no {@code -cl-std} the language is OpenCL C 1.2, whose groups are uniform. Other drivers
     * let more than that through, so a source that fails is tried as Quern's default language too.
     */
    private static Binary translate(
            ClProgram program,
            ClDevice device,
            BuildOptions given,
            IncludeResolver includes,
            boolean isObject) {
        List<Source> sources =
                List.of(
                        program.il != null
                                ? program.il.source()
                                : Source.of(
                                        "<source>",
                                        new String(Objects.requireNonNull(program.source), UTF_8)));
        Function<BuildOptions, Binary> compiler =
                each ->
                        isObject
                                ? Binary.compile(sources, each, includes, device.features())
                                : Origins.build(sources, each, includes, device);
        if (program.il != null) return compiler.apply(given);
        boolean isUnstated = given.version() == LanguageVersion.DEFAULT;
        boolean isUniform = isUnstated || given.version().number() < LanguageVersion.CL2_0.number();
        BuildOptions options = isUniform ? given.with(Flag.UNIFORM_WORK_GROUP_SIZE) : given;
        if (!isUnstated) return compiler.apply(options);
        try {
            return compiler.apply(options.with(LanguageVersion.CL1_2));
        } catch (CodedException _) {
            return compiler.apply(options);
        }
    }
}
