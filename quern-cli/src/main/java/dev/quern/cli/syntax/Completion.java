package dev.quern.cli.syntax;

import java.util.List;
import java.util.Map;

/** Writes the scripts with which shells complete commands, options and their values. */
public final class Completion {
    public static final List<String> SHELLS = List.of("bash", "zsh", "fish");

    private static final String BASH =
            """
            _quern() {
                local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
                # Bash makes a word of the '=' in --device=cpu and x=data.npy.
                if [ "$word" = = ]; then
                    word=
                elif [ "$before" = = ]; then
                    before=${COMP_WORDS[COMP_CWORD - 2]}
                fi
                case $COMP_CWORD:${COMP_WORDS[1]}:$before:$word in
            CASES
                esac
                COMPREPLY=($(compgen -W "$choices" -- "$word"))
            }
            complete -o default -F _quern quern
            """;
    private static final String ZSH =
            """
            #compdef quern
            local choices=
            case $((CURRENT - 1)):$words[2]:$words[CURRENT-1]:$words[CURRENT] in
            CASES
            esac
            if [[ -n $choices ]]; then compadd -- ${=choices}; else compset -P '*='; _files; fi
            """;

    private Completion() {}

    /** The script for one of {@link #SHELLS}, given each command's syntax by its name. */
    public static String script(String shell, Map<String, Syntax> commands) {
        return switch (shell) {
            case "bash" -> BASH.replace("CASES\n", cases(commands).indent(8));
            case "zsh" -> ZSH.replace("CASES\n", cases(commands).indent(4));
            case "fish" -> fish(commands);
            default -> throw UsageException.unknown("shell", shell, SHELLS);
        };
    }

    /** Arms that match POSITION:COMMAND:WORD-BEFORE:WORD. */
    private static String cases(Map<String, Syntax> commands) {
        var text = new StringBuilder(arm("1:*", commands.keySet()));
        commands.forEach((command, syntax) -> {
            for (Option option : syntax.options) {
                if (option.suggestions.isEmpty()) continue;
                text.append(arm("*:" + command + ":" + option + ":*", option.suggestions));
            }
            text.append(arm("*:" + command + ":*:-*", syntax.names()));
            if (!syntax.operandSuggestions.isEmpty())
                text.append(arm("2:" + command + ":*", syntax.operandSuggestions));
        });
        return text.toString();
    }

    private static String arm(String pattern, Iterable<String> choices) {
        return pattern + ") choices='" + String.join(" ", choices) + "' ;;\n";
    }

    private static String fish(Map<String, Syntax> commands) {
        var text = new StringBuilder("complete -c quern -n __fish_use_subcommand -f -a ");
        text.append(quote(String.join(" ", commands.keySet()))).append('\n');
        commands.forEach((command, syntax) -> {
            for (Option option : syntax.options) text.append(fish(command, option));
            for (String name : syntax.claimedNames)
                text.append(fishWithin(command)).append(fishName(name)).append('\n');
            if (syntax.operandSuggestions.isEmpty()) return;
            text.append(fishWithin(command)).append(" -f -a ");
            text.append(quote(String.join(" ", syntax.operandSuggestions))).append('\n');
        });
        return text.toString();
    }

    private static String fishWithin(String command) {
        return "complete -c quern -n '__fish_seen_subcommand_from " + command + "'";
    }

    private static String fishName(String name) {
        return name.startsWith("--") ? " -l " + name.substring(2) : " -o " + name.substring(1);
    }

    private static String fish(String command, Option option) {
        var line = new StringBuilder(fishWithin(command));
        for (String name : option.names) line.append(fishName(name));
        if (option.takesValue()) line.append(" -r");
        if (!option.suggestions.isEmpty()) {
            line.append(" -f -a ").append(quote(String.join(" ", option.suggestions)));
        }
        return line + " -d " + quote(option.help) + "\n";
    }

    private static String quote(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }
}
