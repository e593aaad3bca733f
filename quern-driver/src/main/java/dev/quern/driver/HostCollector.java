package dev.quern.driver;

import dev.quern.driver.abi.HostStreams;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.Objects;

/**
 * The garbage collector of a host that is a JVM. A binding may hold an array in a JNI critical
 * region while it calls OpenCL. G1 and Shenandoah then pin the array. The others wait for the
 * region to end, and so for ever if it is Quern that needs the memory.
 */
final class HostCollector {
    private HostCollector() {}

    static void warnUnlessItPins() {
        if (Objects.requireNonNull(ModuleLayer.boot()).findModule("java.management").isEmpty())
            return;
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            String name = collector.getName();
            if (name.startsWith("G1") || name.startsWith("Shenandoah")) return;
        }
        HostStreams.say(
                "with this JVM's garbage collector, passing Java arrays to OpenCL as JOCL and"
                        + " Aparapi do can hang; start it with -XX:+UseG1GC");
    }
}
