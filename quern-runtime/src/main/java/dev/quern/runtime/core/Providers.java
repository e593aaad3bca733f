package dev.quern.runtime.core;

import dev.quern.runtime.spi.Backend;
import dev.quern.runtime.spi.CodedException;
import dev.quern.runtime.spi.CpuService;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.runtime.spi.DeviceProvider;
import dev.quern.runtime.spi.ErrorCode;
import dev.quern.runtime.spi.VulkanService;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.TreeSet;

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
        } catch (CodedException | LinkageError e) {
            if (e instanceof CodedException wrongOption
                    && wrongOption.code() == ErrorCode.INVALID_VALUE) throw wrongOption;
            throw new CodedException(
                    ErrorCode.DEVICE_NOT_AVAILABLE, unavailable(name) + reason(e), e);
        }
        try {
            options.requireAllRead();
        } catch (CodedException unknownOption) {
            backend.close();
            throw unknownOption;
        }
        return backend;
    }

    private static String unavailable(String name) {
        return "device '" + name + "' is unavailable: ";
    }

    /** Why a device is unavailable, from the failure to open it. */
    static String reason(String name, CodedException failure) {
        return failure.getMessage().replace(unavailable(name), "");
    }

    static List<String> names() {
        var names = new TreeSet<String>();
        for (DeviceProvider provider : all()) names.add(provider.name());
        return List.copyOf(names);
    }

    static List<String> gpus() {
        var requests = new ArrayList<String>();
        for (DeviceProvider provider : all()) {
            for (String options : provider.gpus()) requests.add(provider.name() + ":" + options);
        }
        return requests;
    }

    /** Stops at the first match, since looking further costs the opening of every jar. */
    private static DeviceProvider find(String name) {
        Class<? extends DeviceProvider> service =
                switch (name) {
                    case "cpu" -> CpuService.class;
                    case "vulkan" -> VulkanService.class;
                    default -> DeviceProvider.class;
                };
        for (DeviceProvider provider : providersOf(service)) {
            if (provider.name().equals(name)) return provider;
        }
        String hint =
                service == DeviceProvider.class
                        ? ""
                        : " (" + name + " needs quern-" + name + " on the class path)";
        throw new CodedException(
                ErrorCode.DEVICE_NOT_FOUND,
                "no device is named '"
                        + name
                        + "'; there is: "
                        + String.join(", ", names())
                        + hint);
    }

    private static List<DeviceProvider> all() {
        var all = new ArrayList<DeviceProvider>();
        for (var service : List.of(DeviceProvider.class, CpuService.class, VulkanService.class))
            providersOf(service).forEach(all::add);
        return all;
    }

    private static <T extends DeviceProvider> Iterable<T> providersOf(Class<T> service) {
        return ServiceLoader.load(service, Providers.class.getClassLoader());
    }

    private static String reason(Throwable failure) {
        String message = failure.getMessage();
        return failure instanceof CodedException && message != null ? message : failure.toString();
    }
}
