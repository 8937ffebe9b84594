(class name: [(constant) @name (scope_resolution name: (constant) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution name: (constant) @name)]) @definition.module
(method name: (_) @name (#eq? @name "initialize")) @definition.constructor
(method name: (_) @name) @definition.method
(singleton_method name: (_) @name) @definition.method
(assignment left: (constant) @name) @definition.constant

(call method: (identifier) @_require arguments: (argument_list (string) @import) (#eq? @_require "require_relative"))
(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters (identifier) @local)
(assignment left: (identifier) @local)
(superclass (constant) @extends)
(call method: (identifier) @_mixin arguments: (argument_list (constant) @extends) (#any-of? @_mixin "include" "prepend"))
(call receiver: (constant) @call method: (identifier) @_new (#eq? @_new "new"))
(call receiver: (scope_resolution scope: (_) @receiver name: (constant) @call.member) method: (identifier) @_new (#eq? @_new "new"))
(call !receiver method: (identifier) @call)
(call receiver: (self) method: (identifier) @call)
(call receiver: (constant) @receiver method: (identifier) @call.member)
(call method: (identifier) @call.member)
; A name that is no variable calls a method, even without parentheses.
(body_statement (identifier) @call)
(then (identifier) @call)
(argument_list (identifier) @call)
(call receiver: (identifier) @call)
(assignment right: (identifier) @call)
