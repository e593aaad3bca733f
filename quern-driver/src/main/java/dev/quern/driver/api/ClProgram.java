package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.core.DeviceKernel;
import dev.quern.runtime.core.DeviceProgram;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A {@code cl_program}. {@link Builds} compiles and links it. */
final class ClProgram extends ClObject {
    private static final long LONGEST_BINARY = 1 << 30;

    final List<ClDevice> devices;

    /** The bytes as the host gave them; null if it was not made from source. */
    final byte @Nullable [] source;

    /** Null if it was not made from SPIR-V. */
    final @Nullable IlModule il;

    /** What has been reported of its kernels, by kind and place. */
    final Set<String> findings = ConcurrentHashMap.newKeySet();

    private final ClContext context;

    /** The binaries that it was made from, by device. */
    private final Map<ClDevice, Binary> given;

    // This object guards the rest.
    private final Map<ClDevice, Build> builds = new HashMap<>();
    private int kernels;

    ClProgram(
            ClContext context,
            List<ClDevice> devices,
            byte @Nullable [] source,
            @Nullable IlModule il,
            Map<ClDevice, Binary> given) {
        super(context);
        this.context = context;
        this.devices = List.copyOf(new LinkedHashSet<>(devices));
        this.source = source;
        this.il = il;
        this.given = given;
        for (var entry : given.entrySet()) builds.put(entry.getKey(), Build.of(entry.getValue()));
    }

    static ClProgram of(long handle) {
        if (Handles.find(handle) instanceof ClProgram program) return program;
        throw Handles.invalid(CL_INVALID_PROGRAM, handle, "program");
    }

    static ClProgram createWithSource(Call call) {
        ClContext context = ClContext.of(call.word(0));
        require(call.count(1) > 0, CL_INVALID_VALUE, "count is 0");
        long[] strings = Pointers.getWords(call.pointer(2, "strings"), call.count(1));
        var text = new ByteArrayOutputStream();
        for (int i = 0; i < strings.length; i++) {
            require(strings[i] != 0, CL_INVALID_VALUE, "one of the strings is null");
            long length = call.word(3) == 0 ? 0 : Pointers.getWord(call.word(3), i);
            // Hosts often count the terminator in a length.
            text.writeBytes(Pointers.getChars(strings[i], length == 0 ? Long.MAX_VALUE : length));
        }
        return new ClProgram(context, context.devices, text.toByteArray(), null, Map.of());
    }

    static ClProgram createWithIl(Call call) {
        ClContext context = ClContext.of(call.word(0));
        IlModule il = IlModule.read(call.pointer(1, "il"), call.word(2));
        return new ClProgram(context, context.devices, null, il, Map.of());
    }

    static ClProgram createWithBinary(Call call) {
        ClContext context = ClContext.of(call.word(0));
        List<ClDevice> devices = requiredDevices(context, call);
        long lengths = call.pointer(3, "lengths");
        long binaries = call.pointer(4, "binaries");
        var given = new HashMap<ClDevice, Binary>();
        Refusal refusal = null;
        for (int i = 0; i < devices.size(); i++) {
            int status = CL_SUCCESS;
            try {
                given.put(
                        devices.get(i),
                        load(
                                devices.get(i),
                                Pointers.getWord(binaries, i),
                                Pointers.getWord(lengths, i)));
            } catch (Refusal e) {
                status = e.status();
                if (refusal == null || status == CL_INVALID_VALUE) refusal = e;
            }
            if (call.word(5) != 0) Pointers.putInt(call.word(5) + (long) i * Integer.BYTES, status);
        }
        if (refusal != null) throw refusal;
        return new ClProgram(context, devices, null, null, given);
    }

    private static Binary load(ClDevice device, long address, long length) {
        require(address != 0 && length != 0, CL_INVALID_VALUE, "a binary is null or empty");
        require(
                length > 0 && length <= LONGEST_BINARY,
                CL_INVALID_BINARY,
                "the binary is too long to be Quern's");
        try {
            long start = System.nanoTime();
            byte[] bytes = Pointers.getBytes(address, length);
            Binary binary = Binary.load("<binary>", bytes);
            if (Settings.IS_CAPTURING) Origins.recall(binary, bytes, device);
            if (Settings.PROFILER != null)
                Settings.PROFILER.built("reading binaries", device.core, null, start, false);
            binary.requireSuits(device.core.info());
            return binary;
        } catch (CodedException e) {
            throw new Refusal(CL_INVALID_BINARY, e.getMessage());
        }
    }

    static ClProgram createWithBuiltInKernels(Call call) {
        var _ = requiredDevices(ClContext.of(call.word(0)), call);
        throw new Refusal(CL_INVALID_VALUE, "no device has built-in kernels");
    }

    private static List<ClDevice> requiredDevices(ClContext context, Call call) {
        require(call.count(1) > 0, CL_INVALID_VALUE, "num_devices is 0");
        return ClDevice.among(context.devices, call.pointer(2, "device_list"), call.count(1));
    }

    @Override
    ClContext context() {
        return context;
    }

    /** Whether it was made from OpenCL C or SPIR-V. */
    boolean isCompilable() {
        return source != null || il != null;
    }

    /** The binary that the host gave for a device, or null. */
    @Nullable Binary given(ClDevice device) {
        return given.get(device);
    }

    /** A sub-device that has no build of its own has its parent's. */
    synchronized Build build(ClDevice device) {
        Build own = builds.getOrDefault(device, Build.NONE);
        return own.status() == CL_BUILD_NONE && given(device) == null && device.parent != null
                ? build(device.parent)
                : own;
    }

    /** Takes the devices for a build, which must {@link #setBuild} each. */
    synchronized void startBuild(List<ClDevice> chosen, String options) {
        require(kernels == 0, CL_INVALID_OPERATION, "the program has kernels");
        for (ClDevice device : chosen)
            require(
                    build(device).status() != CL_BUILD_IN_PROGRESS,
                    CL_INVALID_OPERATION,
                    "an earlier build is under way");
        for (ClDevice device : chosen)
            setBuild(device, Build.unfinished(CL_BUILD_IN_PROGRESS, options, "", given(device)));
    }

    synchronized void setBuild(ClDevice device, Build build) {
        Build earlier = builds.put(device, build);
        DeviceProgram replaced = earlier == null ? null : earlier.program();
        if (replaced != null) replaced.release();
    }

    /** Its executables, by device: at least one. */
    synchronized Map<ClDevice, DeviceProgram> executables() {
        var found = new LinkedHashMap<ClDevice, DeviceProgram>();
        for (ClDevice device : devices) {
            DeviceProgram program = build(device).program();
            if (program != null) found.put(device, program);
        }
        require(!found.isEmpty(), CL_INVALID_PROGRAM_EXECUTABLE, "the program has no executable");
        return found;
    }

    List<String> kernelNames() {
        var names = new LinkedHashSet<String>();
        for (DeviceProgram program : executables().values()) {
            for (DeviceKernel kernel : program.kernels()) names.add(kernel.info().name());
        }
        return List.copyOf(names);
    }

    /** Counts a kernel in or out. A program that has any cannot be built again. */
    synchronized void addKernels(int change) {
        kernels += change;
    }

    static void getInfo(Call call) {
        ClProgram program = of(call.word(0));
        if (call.integer(1) == CL_PROGRAM_BINARIES) {
            program.putBinaries(call);
            return;
        }
        byte[] source = program.source;
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_PROGRAM_REFERENCE_COUNT -> program.referenceCount();
                    case CL_PROGRAM_CONTEXT -> Answer.words(program.context.handle());
                    case CL_PROGRAM_NUM_DEVICES -> Answer.ints(program.devices.size());
                    case CL_PROGRAM_DEVICES -> handlesOf(program.devices);
                    case CL_PROGRAM_SOURCE ->
                            source == null ? Answer.text("") : Answer.text(source);
                    case CL_PROGRAM_IL ->
                            program.il == null ? new byte[0] : program.il.source().spirv();
                    case CL_PROGRAM_BINARY_SIZES ->
                            Answer.words(
                                    program.devices.stream()
                                            .mapToLong(
                                                    device -> program.build(device).bytes().length)
                                            .toArray());
                    case CL_PROGRAM_NUM_KERNELS -> Answer.words(program.kernelNames().size());
                    case CL_PROGRAM_KERNEL_NAMES ->
                            Answer.text(String.join(";", program.kernelNames()));
                    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT,
                            CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT -> {
                        var _ = program.executables();
                        yield Answer.bool(false);
                    }
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    /** Unlike other answers, this goes where the pointers in {@code param_value} lead. */
    private void putBinaries(Call call) {
        long size = (long) devices.size() * Long.BYTES;
        call.requireRoom(2, size);
        for (int i = 0; i < devices.size() && call.word(3) != 0; i++) {
            Build build = build(devices.get(i));
            byte[] bytes = build.bytes();
            Pointers.putBytes(Pointers.getWord(call.word(3), i), bytes);
            if (build.binary() != null) Origins.store(build.binary(), bytes, devices.get(i));
        }
        Pointers.putWord(call.word(4), size);
    }

    static void getBuildInfo(Call call) {
        ClProgram program = of(call.word(0));
        Build build = program.build(ClDevice.among(program.devices, call.word(1)));
        DeviceProgram loaded = build.program();
        call.answer(
                3,
                switch (call.integer(2)) {
                    case CL_PROGRAM_BUILD_STATUS -> Answer.ints(build.status());
                    case CL_PROGRAM_BUILD_OPTIONS -> Answer.text(build.options());
                    case CL_PROGRAM_BUILD_LOG -> Answer.text(build.log());
                    case CL_PROGRAM_BINARY_TYPE -> Answer.ints(build.binaryType());
                    case CL_PROGRAM_BUILD_GLOBAL_VARIABLE_TOTAL_SIZE ->
                            Answer.words(loaded == null ? 0 : loaded.variableBytes());
                    default -> throw Answer.unknown(call.integer(2));
                });
    }

    @Override
    void dispose() {
        for (ClDevice device : devices) setBuild(device, Build.NONE);
    }
}
