package dev.quern.driver.api;

import dev.quern.driver.record.SavedLaunch;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.options.LanguageVersion;
import dev.quern.runtime.core.Binary;
import dev.quern.runtime.spi.CodeCache;
import dev.quern.runtime.spi.DeviceOptions;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * The OpenCL C behind each binary, for a capture. Hosts such as darktable and PyOpenCL keep
 * binaries and build from those ever after, so the text of one that a host takes goes to the cache.
 */
final class Origins {
    private static final Map<Binary, SavedLaunch.Text> TEXTS =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Origins() {}

    static SavedLaunch.@Nullable Text of(Binary binary) {
        return TEXTS.get(binary);
    }

    /** The host has taken a binary as these bytes. */
    static void store(Binary binary, byte[] bytes, ClDevice device) {
        SavedLaunch.Text text = of(binary);
        if (text != null) placeOf(bytes, device).put(text.encode());
    }

    /** The host has given a binary as these bytes. */
    static void recall(Binary binary, byte[] bytes, ClDevice device) {
        byte[] stored = placeOf(bytes, device).find();
        if (stored != null) TEXTS.put(binary, SavedLaunch.Text.decode(stored));
    }

    /** Another version or device might build something else from the same text. */
    private static CodeCache.Place placeOf(byte[] binary, ClDevice device) {
        String[] request = device.request.split(":", 2);
        return CodeCache.open(new DeviceOptions(request[0], request.length == 2 ? request[1] : ""))
                .placeOf("origin " + DeviceInfo.driverVersion() + " " + device.features())
                .beside(binary);
    }

    /** Builds a program, and keeps what it read, since the files may be gone by its launch. */
    static Binary build(
            List<Source> sources, BuildOptions options, IncludeResolver includes, ClDevice device) {
        var found = new LinkedHashMap<String, String>();
        IncludeResolver noting =
                path -> {
                    Source source = includes.find(path);
                    if (source != null) found.put(path, source.text());
                    return source;
                };
        Binary binary = Binary.build(sources, options, noting, device.features());
        if (sources.getFirst().isIr()) return binary;
        TEXTS.put(
                binary,
                new SavedLaunch.Text(
                        sources.getFirst().text(),
                        words(options),
                        workingDirectory(),
                        options.includeDirectories(),
                        new LinkedHashMap<>(found)));
        return binary;
    }

    private static String workingDirectory() {
        try {
            return Files.readSymbolicLink(Builds.WORKING_DIRECTORY).toString();
        } catch (IOException _) {
            // No file can have been found through it, then.
            return "/";
        }
    }

    /** The options that decide what the code does, but for the include directories. */
    private static List<String> words(BuildOptions options) {
        var words = new ArrayList<String>();
        if (options.version() != LanguageVersion.DEFAULT)
            words.add("-cl-std=" + options.version().name().replace('_', '.'));
        for (Flag flag : Flag.values()) {
            if (options.has(flag)
                    && flag != Flag.WARNINGS_AS_ERRORS
                    && flag != Flag.KERNEL_ARG_INFO) words.add(flag.spelling());
        }
        if (!options.nativeFunctions().isEmpty())
            words.add("--use-native=" + String.join(",", options.nativeFunctions()));
        for (BuildOptions.MacroOption macro : options.macros())
            words.add(
                    macro.defines()
                            ? "-D" + macro.name() + "=" + macro.body()
                            : "-U" + macro.name());
        return words;
    }
}
