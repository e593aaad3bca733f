package dev.quern.driver.api;

import static dev.quern.driver.abi.Refusal.require;

import static org.lwjgl.opencl.CL30.*;

import dev.quern.driver.abi.Answer;
import dev.quern.driver.abi.Call;
import dev.quern.driver.abi.HostFunction;
import dev.quern.driver.abi.HostStreams;
import dev.quern.driver.abi.Pointers;
import dev.quern.driver.abi.Refusal;
import dev.quern.runtime.core.OpenDevice;
import dev.quern.runtime.spi.CodedException;

import org.jspecify.annotations.Nullable;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The one platform, and its devices. Each is opened when a program first asks for its type. */
public final class Platform {
    static final int VERSION = Answer.version(3, 0);

    private static final long TYPES =
            CL_DEVICE_TYPE_DEFAULT
                    | CL_DEVICE_TYPE_CPU
                    | CL_DEVICE_TYPE_GPU
                    | CL_DEVICE_TYPE_ACCELERATOR
                    | CL_DEVICE_TYPE_CUSTOM;

    /** The longest text that the C library answers with. */
    private static final int TEXT_BYTES = 1024;

    private static volatile long handle;
    private static @Nullable List<ClDevice> named;
    private static @Nullable List<ClDevice> gpus;

    private Platform() {}

    /** Takes the address of the C library's platform object. */
    public static void start(long address) {
        handle = address;
    }

    static long handle() {
        return handle;
    }

    static void requireValid(long given) {
        if (given != handle) throw Handles.invalid(CL_INVALID_PLATFORM, given, "platform");
    }

    /** The extensions of the host API, which the C library lists so that no JVM is needed. */
    static List<String> extensions() {
        long table = Pointers.getWord(handle, 0);
        long getInfo = Pointers.getWord(table, EntryPoint.clGetPlatformInfo.ordinal());
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(TEXT_BYTES);
            HostFunction.call(getInfo, handle, CL_PLATFORM_EXTENSIONS, TEXT_BYTES, text.address());
            return List.of(text.getString(0).split(" ", -1));
        }
    }

    /** The queries that the C library leaves to Java. */
    static void getInfo(Call call) {
        if (call.word(0) != 0) requireValid(call.word(0));
        call.answer(
                2,
                switch (call.integer(1)) {
                    case CL_PLATFORM_NUMERIC_VERSION -> Answer.ints(VERSION);
                    case CL_PLATFORM_HOST_TIMER_RESOLUTION -> Answer.words(1);
                    case CL_PLATFORM_EXTENSIONS_WITH_VERSION -> withVersions(extensions());
                    default -> throw Answer.unknown(call.integer(1));
                });
    }

    static byte[] withVersions(List<String> extensions) {
        var entries = new ArrayList<Answer.Versioned>();
        for (String name : extensions) {
            int version =
                    switch (name) {
                        case "cl_khr_integer_dot_product" -> Answer.version(2, 0);
                        case "cl_khr_command_buffer" -> ClCommandBuffer.VERSION;
                        default -> Answer.version(1, 0);
                    };
            entries.add(new Answer.Versioned(name, version));
        }
        return Answer.versioned(entries);
    }

    static void getDeviceIds(Call call) {
        if (call.word(0) != 0) requireValid(call.word(0));
        long room = Integer.toUnsignedLong(call.integer(2));
        long out = call.word(3);
        requireType(call.word(1));
        require(out != 0 || call.word(4) != 0, CL_INVALID_VALUE, "both results are null");
        require(out == 0 || room > 0, CL_INVALID_VALUE, "num_entries is 0");
        // Programs that ignore the status then see no devices.
        Pointers.putInt(call.word(4), 0);
        List<ClDevice> found = devices(call.word(1));
        Pointers.putBytes(
                out, ClObject.handlesOf(found.subList(0, (int) Math.min(room, found.size()))));
        Pointers.putInt(call.word(4), found.size());
    }

    private static boolean isAll(long type) {
        // Some bindings widen CL_DEVICE_TYPE_ALL with its sign.
        return type == CL_DEVICE_TYPE_ALL || type == -1;
    }

    private static void requireType(long type) {
        if (isAll(type) || (type != 0 && (type & ~TYPES) == 0)) return;
        throw Refusal.unknown(CL_INVALID_DEVICE_TYPE, "device type", type);
    }

    /** The devices of a type: at least one. */
    static synchronized List<ClDevice> devices(long type) {
        requireType(type);
        boolean isUsual = Settings.DEVICES.isEmpty();
        var open = new ArrayList<ClDevice>();
        if (!isUsual
                || Settings.AS_GPU
                || (type & (CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_DEFAULT)) != 0) {
            if (named == null) named = open(isUsual ? List.of("cpu") : Settings.DEVICES);
            open.addAll(named);
        }
        boolean wantsDefault = (type & CL_DEVICE_TYPE_DEFAULT) != 0;
        if (isUsual && ((type & CL_DEVICE_TYPE_GPU) != 0 || (wantsDefault && open.isEmpty()))) {
            if (gpus == null) gpus = open(OpenDevice.gpus());
            open.addAll(gpus);
        }
        var found = new ArrayList<ClDevice>();
        for (ClDevice device : open) {
            if ((type & device.type()) != 0 || (wantsDefault && device == open.getFirst()))
                found.add(device);
        }
        require(!found.isEmpty(), CL_DEVICE_NOT_FOUND, "no device is of that type");
        return found;
    }

    private static List<ClDevice> open(List<String> requests) {
        var devices = new ArrayList<ClDevice>();
        for (String request : requests) {
            try {
                devices.add(new ClDevice(OpenDevice.open(request, () -> {}), request));
            } catch (CodedException e) {
                HostStreams.say(e.getMessage());
            }
        }
        return devices;
    }
}
