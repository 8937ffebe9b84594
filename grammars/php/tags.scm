(class_declaration name: (name) @name) @definition.class
(interface_declaration name: (name) @name) @definition.interface
(trait_declaration name: (name) @name) @definition.trait
(enum_declaration name: (name) @name) @definition.enum
(enum_case name: (name) @name) @definition.variant
(function_definition name: (name) @name) @definition.function
(method_declaration name: (name) @name (#eq? @name "__construct")) @definition.constructor
; PHPUnit runs the methods of a test case whose names start with `test`.
(class_declaration
  (base_clause) @_base
  body: (declaration_list (method_declaration name: (name) @name) @definition.method @test)
  (#match? @_base "Test")
  (#match? @name "^test"))
(method_declaration name: (name) @name) @definition.method
(property_declaration (property_element name: (variable_name) @name)) @definition.field
(const_declaration (const_element . (name) @name)) @definition.constant

(attribute [(name) @attribute (qualified_name (name) @attribute .)] (#eq? @attribute "Test")) @test
(attribute [(name) @attribute (qualified_name (name) @attribute .)])
; Pest's tests are closures.
(function_call_expression
  function: (name) @_runner
  arguments: (arguments (argument [(anonymous_function) (arrow_function)] @test.block))
  (#any-of? @_runner "it" "test" "describe"))

(require_expression [(string) (encapsed_string)] @import)
(require_once_expression [(string) (encapsed_string)] @import)
(include_expression [(string) (encapsed_string)] @import)
(include_once_expression [(string) (encapsed_string)] @import)
(base_clause (name) @extends)
(class_interface_clause (name) @extends)
(use_declaration (name) @extends)
(function_call_expression function: (name) @call.function)
(member_call_expression object: (variable_name) @_this name: (name) @call (#eq? @_this "$this"))
(member_call_expression name: (name) @call.member)
(nullsafe_member_call_expression name: (name) @call.member)
(scoped_call_expression scope: (relative_scope) @_own name: (name) @call (#not-eq? @_own "parent"))
(scoped_call_expression scope: (name) @receiver name: (name) @call.member)
(scoped_call_expression name: (name) @call.member)
(object_creation_expression (name) @call.type)
(named_type (name) @reference)
