(class name: [(constant) @name (scope_resolution name: (constant) @name)]) @definition.class
(module name: [(constant) @name (scope_resolution name: (constant) @name)]) @definition.module
(method name: (_) @name (#eq? @name "initialize")) @definition.constructor
; Minitest runs the methods of a test case whose names start with `test_`.
(class
  superclass: (_) @_base
  body: (body_statement (method name: (identifier) @name) @definition.method @test)
  (#match? @_base "Test")
  (#match? @name "^test_"))
(method name: (_) @name) @definition.method
(singleton_method name: (_) @name) @definition.method
(assignment left: (constant) @name) @definition.constant

; The examples of RSpec, and the tests of Rails, are blocks.
(call
  method: (identifier) @_runner
  block: (_) @test.block
  (#any-of? @_runner "describe" "it" "specify" "scenario" "test"))

(call method: (identifier) @_require arguments: (argument_list (string) @import) (#eq? @_require "require_relative"))
(method_parameters [(identifier) @local (_ name: (identifier) @local)])
(block_parameters (identifier) @local)
(assignment left: (identifier) @local)
(superclass (constant) @extends)
(call method: (identifier) @_mixin arguments: (argument_list (constant) @extends) (#any-of? @_mixin "include" "prepend"))
(call receiver: (constant) @call.type method: (identifier) @_new (#eq? @_new "new"))
(call receiver: (scope_resolution scope: (_) @receiver name: (constant) @call.member) method: (identifier) @_new (#eq? @_new "new"))
(call !receiver method: (identifier) @call)
(call receiver: (self) method: (identifier) @call)
(call receiver: (constant) @receiver method: (identifier) @call.member (#not-eq? @call.member "new"))
(call method: (identifier) @call.member)
; A name that is no variable calls a method, even without parentheses.
(body_statement (identifier) @call)
(then (identifier) @call)
(argument_list (identifier) @call)
(call receiver: (identifier) @call)
(assignment right: (identifier) @call)
