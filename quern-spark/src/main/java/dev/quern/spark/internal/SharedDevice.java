package dev.quern.spark.internal;

import dev.quern.runtime.Buffer;
import dev.quern.runtime.Device;
import dev.quern.runtime.Kernel;
import dev.quern.runtime.Program;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A device that an executor's tasks share, with its programs and tables. These are never closed,
 * since a task may be using them. The runtime frees each once it is unreachable.
 */
final class SharedDevice {
    private static final int MOST_PROGRAMS = 64;
    private static final Map<String, SharedDevice> OPEN = new ConcurrentHashMap<>();

    final Device device;

    /** The least recently used is first. */
    private final LinkedHashMap<Code.Text, Program> programs = new LinkedHashMap<>();

    /** By the identity of a broadcast's array, which lives as long as Spark keeps the broadcast. */
    private final Map<Object, Buffer> tables = new WeakHashMap<>();

    private SharedDevice(String name) {
        device = Device.open(name);
    }

    /** The device for tasks with so many cores, which also bound its compilations and copies. */
    static SharedDevice of(String name, int cores) {
        String request =
                name.matches("cpu(:.*)?")
                        ? name + (name.contains(":") ? "," : ":") + "threads=" + cores
                        : name;
        return OPEN.computeIfAbsent(request, SharedDevice::new);
    }

    synchronized Kernel kernel(Code code) {
        Program program = programs.get(code.text());
        if (program == null) program = code.text().build(device);
        programs.putLast(code.text(), program);
        if (programs.size() > MOST_PROGRAMS) programs.pollFirstEntry();
        return program.kernel(code.kernel());
    }

    synchronized Buffer table(Object array) {
        return tables.computeIfAbsent(array, this::copyOf);
    }

    private Buffer copyOf(Object array) {
        return switch (array) {
            case short[] numbers -> device.buffer(numbers);
            case int[] numbers -> device.buffer(numbers);
            case long[] numbers -> device.buffer(numbers);
            case float[] numbers -> device.buffer(numbers);
            case double[] numbers -> device.buffer(numbers);
            default -> untyped((byte[]) array);
        };
    }

    /** Bytes may stand for structs. */
    private Buffer untyped(byte[] bytes) {
        Buffer buffer = device.allocate(bytes.length);
        buffer.write(0, bytes);
        return buffer;
    }
}
