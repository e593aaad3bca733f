package dev.quern.cli;

import dev.quern.Inspector;
import dev.quern.cli.inspect.InspectionJson;
import dev.quern.cli.inspect.InspectionTable;
import dev.quern.ir.Function;
import dev.quern.ir.Module;
import dev.quern.library.Library;
import dev.quern.options.Features;
import dev.quern.resource.Binding.Mode;
import dev.quern.resource.KernelResources;
import dev.quern.resource.Problem;

import org.jspecify.annotations.Nullable;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

@Command(
        name = "inspect",
        description = "Shows each kernel's arguments, bindings, samplers and use of memory.")
final class InspectCommand extends ProgramCommand {
    @Parameters(paramLabel = "FILE", arity = "1..*", description = Input.HELP)
    private List<Path> files = new ArrayList<>();

    @Option(names = "--kernel", paramLabel = "NAME", description = "Show this kernel only.")
    private @Nullable String kernelName;

    @Option(names = "--bindless", description = "Keep images and samplers out of the tables.")
    private boolean bindless;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    @Override
    int run(Terminal terminal) throws IOException {
        Module module = Input.read(files, options()).compile(terminal);
        var library = new Library(Features.ALL.withPointerBits(module.pointerBits()));
        var results = new ArrayList<KernelResources>();
        for (Function kernel : chosen(module)) results.add(Inspector.inspect(kernel, library));
        List<Problem> problems =
                results.stream().flatMap(r -> r.uses().problems().stream()).toList();
        for (Problem problem : problems) terminal.err().println(problem);
        if (!problems.isEmpty()) return Exit.FAULT;
        Mode mode = bindless ? Mode.BINDLESS : Mode.TABLE;
        if (json) {
            var kernels = results.stream().map(r -> new InspectionJson(r, mode).kernel()).toList();
            terminal.printJson(Map.of("kernels", kernels));
        } else {
            var tables = results.stream().map(r -> new InspectionTable(r, mode).text()).toList();
            terminal.out().print(tables.isEmpty() ? "no kernels\n" : String.join("\n", tables));
        }
        return Exit.SUCCESS;
    }

    private List<Function> chosen(Module module) {
        List<Function> kernels = module.kernels();
        if (kernelName == null) return kernels;
        List<String> names = kernels.stream().map(kernel -> kernel.kernelInfo().name()).toList();
        if (!names.contains(kernelName)) throw UsageException.unknown("kernel", kernelName, names);
        return List.of(kernels.get(names.indexOf(kernelName)));
    }
}
