package dev.quern.driver;

import dev.quern.driver.abi.Pointers;
import dev.quern.driver.api.EntryPoint;
import dev.quern.driver.api.Platform;

import java.net.URLClassLoader;

/** All that the C library calls. */
public final class Driver {
    private static volatile EntryPoint[] functions = {};

    private Driver() {}

    /**
     * Called once, before any {@link #call}.
     *
     * @param platform the address of the library's platform object
     * @param names the library's functions in its own order, separated by spaces
     */
    public static void start(long platform, String names) {
        new WarmUp().start();
        // A host that is a JVM looks after its own heap.
        if (Boolean.getBoolean("quern.ownsJvm")) new HeapKeeper().start();
        String[] each = names.strip().split(" ", -1);
        var found = new EntryPoint[each.length];
        for (int i = 0; i < each.length; i++) found[i] = EntryPoint.valueOf(each[i]);
        // A JVM that denies native access fails here, where the library can say so.
        Pointers.getWord(platform, 0);
        Platform.start(platform);
        if (Driver.class.getClassLoader() instanceof URLClassLoader)
            HostCollector.warnUnlessItPins();
        functions = found;
    }

    /**
     * Runs a function of the API. It never throws.
     *
     * @param arguments the address of its arguments, as 64-bit words
     * @return its status or its pointer
     */
    public static long call(int function, long arguments) {
        return functions[function].call(arguments);
    }
}
