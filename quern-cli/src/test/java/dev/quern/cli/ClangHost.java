package dev.quern.cli;

import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.cli.host.QuernHost;
import dev.quern.runtime.Device;
import dev.quern.source.Source;
import dev.quern.testing.Tool;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A device that is given clang's IR for each program, in place of its OpenCL C. */
final class ClangHost implements Host {
    private final Host device;
    private final List<String> flags;

    /** The flags choose clang's target, and whatever else is to be varied. */
    ClangHost(String device, String flags) {
        this.device = new QuernHost(Device.open(device), kernel -> kernel);
        this.flags = List.of(flags.split(" "));
    }

    static Tool clang(List<?> flags, List<String> options, Object file) {
        return Tool.of(
                "clang-19",
                "-fgnu89-inline",
                "-w",
                "-S",
                "-emit-llvm",
                "-o",
                "-",
                flags,
                options,
                file);
    }

    @Override
    public Traits traits() {
        return device.traits();
    }

    @Override
    public Program build(Source source, List<String> options) {
        boolean isNew = Pattern.compile("clc_version_min: *[23]0").matcher(source.text()).find();
        Path file = Path.of(source.name()).toAbsolutePath();
        var words = new ArrayList<>(flags);
        words.addAll(List.of("-x", "cl", isNew ? "-cl-std=CL2.0" : "-cl-std=CL1.2"));
        Tool.Result made = clang(words, options, file).in(file.getParent()).run();
        if (made.status() != 0) throw new HostException("clang: " + made.err());
        return device.build(Source.of(source.name() + ".ll", made.out()), options);
    }

    @Override
    public void close() {
        device.close();
    }
}
