package dev.quern.bench.peer;

import dev.quern.Quern;
import dev.quern.Target;
import dev.quern.cli.host.Host;
import dev.quern.cli.host.HostException;
import dev.quern.options.BuildOptions;
import dev.quern.options.Flag;
import dev.quern.source.BuildException;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Compiles with Quern's opencl target, and leaves the rest to a driver. */
final class SpirvHost implements Host {
    /** The options whose effect a module cannot record. */
    private static final List<Flag> DRIVER_FLAGS =
            List.of(Flag.DENORMS_ARE_ZERO, Flag.CORRECTLY_ROUNDED_DIVIDE_SQRT);

    private final OpenClHost driver;
    private final Target target = Target.opencl();

    SpirvHost(OpenClHost driver) {
        this.driver = driver;
    }

    @Override
    public Traits traits() {
        return driver.traits();
    }

    @Override
    public Program build(Source source, List<String> words) {
        Path folder = Path.of(source.name()).toAbsolutePath().resolveSibling("");
        IncludeResolver includes = IncludeResolver.files().or(IncludeResolver.files(folder));
        try {
            BuildOptions options = BuildOptions.parse(words);
            // Under its default of 1.2, Intel's CPU runtime lacks atomics on generic pointers.
            var forDriver = new ArrayList<>(List.of("-cl-std=CL3.0"));
            DRIVER_FLAGS.stream().filter(options::has).map(Flag::spelling).forEach(forDriver::add);
            byte[] spirv = Quern.compile(List.of(source), options, includes, target).bytes();
            return driver.build(spirv, forDriver);
        } catch (BuildException e) {
            throw new HostException(String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        driver.close();
    }
}
