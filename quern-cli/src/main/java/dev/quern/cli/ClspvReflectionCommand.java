package dev.quern.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.quern.cli.data.OutputFiles;
import dev.quern.cli.inspect.ModuleReport;
import dev.quern.cli.syntax.Option;
import dev.quern.cli.syntax.UsageException;
import dev.quern.spirv.reflect.DescriptorMap;

import java.io.IOException;
import java.nio.file.Path;

final class ClspvReflectionCommand extends Subcommand {
    private final Option output =
            syntax.value("-o, --output", "MAP", "Where to write. Default: standard output.");

    ClspvReflectionCommand() {
        super("FILE", "Writes a SPIR-V module's reflection as clspv's descriptor map.");
        syntax.flag("-d", "Ignored: the module is not validated in any case.");
        syntax.value("--target-env", "ENV", "Ignored likewise.");
    }

    @Override
    int run(Terminal terminal) throws IOException {
        if (syntax.files().size() != 1) throw new UsageException("give one SPIR-V file");
        String map = DescriptorMap.of(ModuleReport.read(syntax.files().getFirst()));
        String target = output.text(ClspvLine.STANDARD);
        if (target.equals(ClspvLine.STANDARD)) {
            terminal.out().print(map);
            return Exit.SUCCESS;
        }
        try (var files = new OutputFiles()) {
            files.add(Path.of(target), out -> out.write(map.getBytes(UTF_8)));
            files.commit();
        }
        return Exit.SUCCESS;
    }
}
