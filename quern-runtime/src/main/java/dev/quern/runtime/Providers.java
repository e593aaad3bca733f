package dev.quern.runtime;

import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.DeviceProvider;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** Finds the devices on the class path. */
final class Providers {
    private Providers() {}

    /** Opens {@code name} or {@code name:option=value,...}. */
    static Backend open(String request) {
        int colon = request.indexOf(':');
        String name = colon < 0 ? request : request.substring(0, colon);
        var options = new DeviceOptions(name, colon < 0 ? "" : request.substring(colon + 1));
        DeviceProvider provider = find(name);
        Backend backend;
        try {
            backend = provider.open(options);
        } catch (DeviceException | LinkageError e) {
            throw new DeviceException("device '" + name + "' is unavailable: " + reason(e), e);
        }
        try {
            options.requireAllRead();
        } catch (ArgumentException unknownOption) {
            backend.close();
            throw unknownOption;
        }
        return backend;
    }

    static List<DeviceInfo> list() {
        var infos = new ArrayList<DeviceInfo>();
        for (DeviceProvider provider : byName().values()) {
            try (Backend backend = provider.open(new DeviceOptions(provider.name(), ""))) {
                infos.add(backend.info());
            } catch (DeviceException | LinkageError e) {
                infos.add(DeviceInfo.unavailable(provider.name(), reason(e)));
            }
        }
        return List.copyOf(infos);
    }

    /** Stops at the first match, since each further provider costs the opening of its jars. */
    private static DeviceProvider find(String name) {
        for (DeviceProvider provider : all()) {
            if (provider.name().equals(name)) return provider;
        }
        throw unknown(name, String.join(", ", byName().keySet()));
    }

    private static Iterable<DeviceProvider> all() {
        return ServiceLoader.load(DeviceProvider.class, Providers.class.getClassLoader());
    }

    private static Map<String, DeviceProvider> byName() {
        var providers = new TreeMap<String, DeviceProvider>();
        for (DeviceProvider provider : all()) {
            providers.putIfAbsent(provider.name(), provider);
        }
        return providers;
    }

    private static DeviceException unknown(String name, String known) {
        String hint = name.equals("cpu") ? " (cpu needs quern-cpu on the class path)" : "";
        return new DeviceException("no device is named '" + name + "'; there is: " + known + hint);
    }

    private static String reason(Throwable failure) {
        String message = failure.getMessage();
        return failure instanceof DeviceException && message != null ? message : failure.toString();
    }
}
