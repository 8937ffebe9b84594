(function_definition name: (word) @name) @definition.function
(program (variable_assignment name: (variable_name) @name) @definition.variable)

(command name: (command_name) @_source . argument: [(word) (string) (raw_string)] @import (#any-of? @_source "source" "."))
(command name: (command_name (word) @call))
