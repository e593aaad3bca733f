package dev.quern.bindings;

import dev.quern.runtime.TypedKernels;
import dev.quern.source.BuildException;
import dev.quern.source.Diagnostic;
import dev.quern.source.IncludeResolver;
import dev.quern.source.Source;

import org.jspecify.annotations.Nullable;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import javax.annotation.processing.ProcessingEnvironment;
import javax.lang.model.element.Element;
import javax.tools.FileObject;
import javax.tools.StandardLocation;

/**
 * Finds resources while Java is being compiled. Gradle has not copied them yet, and Maven's copies
 * are not the files that a diagnostic should name, so the originals are looked for first.
 */
final class Resources {
    static final String OPTION = "quern.resources";

    private static final List<StandardLocation> LOCATIONS =
            List.of(StandardLocation.CLASS_OUTPUT, StandardLocation.CLASS_PATH);

    /** A file's name where a diagnostic gives a place. */
    private static final Pattern PLACE = Pattern.compile("(?m)^.+?(?=:\\d+:\\d+: )");

    private final ProcessingEnvironment environment;
    private final List<Path> folders = new ArrayList<>();
    private final Map<String, String> files = new HashMap<>();

    Resources(ProcessingEnvironment environment, Element annotated) {
        this.environment = environment;
        String named = environment.getOptions().get(OPTION);
        if (named != null) {
            for (String folder : named.split(File.pathSeparator, -1))
                folders.add(Path.of(folder).toAbsolutePath());
        }
        Path root = sourceRoot(annotated);
        if (root != null) folders.addAll(List.of(root.resolveSibling("resources"), root));
    }

    /** The folder that the annotated file's package starts in, such as {@code src/main/java}. */
    private @Nullable Path sourceRoot(Element annotated) {
        FileObject file = environment.getElementUtils().getFileObjectOf(annotated);
        if (file == null || !isFile(file.toUri())) return null;
        Path folder = Path.of(file.toUri()).getParent();
        String name =
                environment.getElementUtils().getPackageOf(annotated).getQualifiedName().toString();
        // javac does not insist that folders mirror packages.
        for (String part : List.of(name.split("\\.", -1)).reversed()) {
            if (folder == null || part.isEmpty() || !folder.endsWith(part)) break;
            folder = folder.getParent();
        }
        return folder;
    }

    private static boolean isFile(URI uri) {
        return "file".equals(uri.getScheme());
    }

    IncludeResolver includes() {
        return TypedKernels.includes(this::open);
    }

    /** The source that an annotation names, which has its name from the root. */
    Source require(String inPackage, String name) throws IOException {
        List<String> names =
                name.startsWith("/") || inPackage.isEmpty()
                        ? List.of(name)
                        : List.of(inPackage.replace('.', '/') + "/" + name, name);
        for (String candidate : names) {
            Source source = includes().find(candidate);
            if (source != null) return source;
        }
        Diagnostic error = Diagnostic.error(null, "cannot find the resource '" + name + "'");
        String sought = "looked for " + String.join(" and ", names) + " in ";
        for (Path folder : folders) error = error.note(sought + folder);
        throw new BuildException(
                error.note(sought + "the output folder and on the class path")
                        .help("name its folder with the compiler option -A" + OPTION + "=FOLDER"));
    }

    private @Nullable InputStream open(String name) throws IOException {
        for (Path folder : folders) {
            Path file = folder.resolve(name);
            if (!Files.isRegularFile(file)) continue;
            files.put(name, file.toString());
            return Files.newInputStream(file);
        }
        for (StandardLocation location : LOCATIONS) {
            try {
                FileObject file = environment.getFiler().getResource(location, "", name);
                InputStream in = file.openInputStream();
                files.put(name, file.getName());
                return in;
            } catch (IOException | IllegalArgumentException _) {
                // That is how a Filer says that it has no such resource.
            }
        }
        return null;
    }

    /** A diagnostic's text, with files for the names of resources, so that an IDE can open them. */
    String withFiles(String diagnostic) {
        return PLACE.matcher(diagnostic)
                .replaceAll(name ->
                        Matcher.quoteReplacement(files.getOrDefault(name.group(), name.group())));
    }
}
