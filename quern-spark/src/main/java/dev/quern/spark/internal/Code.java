package dev.quern.spark.internal;

import dev.quern.runtime.ArgumentException;
import dev.quern.runtime.Device;
import dev.quern.runtime.Program;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A kernel, with all that it takes to build it on another machine. */
public record Code(Text text, String kernel) implements Serializable {
    /** The device that checks things on the driver, which may have no other. */
    static final String CHECKER = "debug";

    /** A program. Equal ones share a build. */
    public record Text(String name, String source, String options, Map<String, String> includes)
            implements Serializable {
        Program build(Device device) {
            return device.build(
                    List.of(Source.of(name, source)),
                    options,
                    path -> {
                        String found = includes.get(path);
                        return found == null ? null : Source.of(path, found);
                    });
        }
    }

    /** Builds the source, to find its errors and its includes. */
    public static Code of(Source source, String kernel, String options, IncludeResolver includes) {
        if (source.isSpirv())
            throw new ArgumentException("a kernel for Spark is OpenCL C or LLVM IR, not SPIR-V");
        var read = new HashMap<String, String>();
        IncludeResolver noting =
                path -> {
                    Source found = includes.find(path);
                    if (found != null) read.put(path, found.text());
                    return found;
                };
        try (Device device = Device.open(CHECKER)) {
            var _ = device.build(List.of(source), options, noting).kernel(kernel);
        }
        return new Code(new Text(source.name(), source.text(), options, read), kernel);
    }
}
