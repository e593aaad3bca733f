package dev.quern.driver.api;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What Linux tells of the machine. */
final class HostMachine {
    private static final long KIB = 1024;
    private static volatile long memory;

    private HostMachine() {}

    /** The bytes that this process may use: the machine's, or its container's. */
    static long memory() {
        if (memory == 0) {
            long limit = number(field("/sys/fs/cgroup/memory.max", ""), Long.MAX_VALUE);
            memory = Math.min(limit, number(field("/proc/meminfo", "MemTotal"), KIB * KIB) * KIB);
        }
        return memory;
    }

    static String processor() {
        String model = field("/proc/cpuinfo", "model name");
        return model.isEmpty() ? System.getProperty("os.arch", "") : model;
    }

    /** Programs divide by this, so a processor that does not tell gets a nominal one. */
    static int megahertz() {
        return (int) number(field("/proc/cpuinfo", "cpu MHz"), 1000);
    }

    /** The bytes of a core's second-level cache. */
    static long cache() {
        return number(field("/sys/devices/system/cpu/cpu0/cache/index2/size", ""), 512) * KIB;
    }

    /** What follows the colon in the first line that starts with a name; empty if none does. */
    private static String field(String file, String name) {
        try (var lines = Files.newBufferedReader(Path.of(file))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith(name)) return line.substring(line.indexOf(':') + 1).strip();
            }
            return "";
        } catch (IOException _) {
            return "";
        }
    }

    /** The number that a text starts with. */
    private static long number(String text, long otherwise) {
        int end = 0;
        while (end < text.length() && Character.isDigit(text.charAt(end))) end++;
        return end == 0 ? otherwise : Long.parseLong(text, 0, end, 10);
    }
}
