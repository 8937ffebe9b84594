(class_declaration name: (identifier) @name) @definition.class
(mixin_declaration name: (identifier) @name) @definition.trait
(extension_declaration name: (identifier) @name) @definition.class
(extension_declaration class: (type . (type_identifier) @name)) @extension
(extension_type_declaration name: (extension_type_name (identifier) @name)) @definition.class
(enum_declaration name: (identifier) @name) @definition.enum
(enum_entry name: (identifier) @name) @definition.variant
(type_alias (type_identifier) @name) @definition.type

(function_declaration signature: (function_signature name: (identifier) @name)) @definition.function
(local_function_declaration (function_signature name: (identifier) @name) (function_body) @body) @definition.function
(getter_declaration signature: (getter_signature name: (identifier) @name)) @definition.property
(setter_declaration signature: (setter_signature name: (identifier) @name)) @definition.property

; A named constructor goes by the name after the dot, and is called as a static method is.
(member_declaration (method_declaration
  signature: (method_signature [
    (function_signature name: (identifier) @name)
    (operator_signature operator: _ @name)
    (constructor_signature name: (identifier) name: (identifier) @name)
    (factory_constructor_signature name: (identifier) name: (identifier) @name)])
  body: (_) @body)) @definition.method
(member_declaration (declaration [
  (function_signature name: (identifier) @name)
  (constructor_signature name: (identifier) name: (identifier) @name)
  (constant_constructor_signature name: (identifier) name: (identifier) @name)
  (redirecting_factory_constructor_signature name: (identifier) name: (identifier) @name)])) @definition.method
(member_declaration (method_declaration
  signature: (method_signature [
    (constructor_signature name: (identifier) @name)
    (factory_constructor_signature name: (identifier) @name)])
  body: (_) @body)) @definition.constructor
(member_declaration (declaration [
  (constructor_signature name: (identifier) @name)
  (constant_constructor_signature name: (identifier) @name)
  (redirecting_factory_constructor_signature name: (identifier) @name)])) @definition.constructor
(member_declaration (method_declaration
  signature: (method_signature [(getter_signature name: (identifier) @name) (setter_signature name: (identifier) @name)])
  body: (_) @body)) @definition.property
(member_declaration (declaration [(getter_signature name: (identifier) @name) (setter_signature name: (identifier) @name)])) @definition.property
(member_declaration (declaration (initialized_identifier_list . (initialized_identifier name: (identifier) @name)))) @definition.field
(member_declaration (declaration (static_final_declaration_list . (static_final_declaration name: (identifier) @name)))) @definition.constant
(top_level_variable_declaration (initialized_identifier_list . (initialized_identifier name: (identifier) @name))) @definition.variable
(top_level_variable_declaration (static_final_declaration_list . (static_final_declaration name: (identifier) @name))) @definition.constant

(import_specification uri: (configurable_uri (uri) @import.private) alias: (identifier) @name)
(import_specification uri: (configurable_uri (uri) @import.private))
(part_of_directive (uri) @import.private)
(library_export uri: (configurable_uri (uri) @import))
(part_directive uri: (uri) @import)

(formal_parameter name: (identifier) @local)
(formal_parameter (identifier) @local)
(initialized_variable_declaration name: (identifier) @local)
(type_parameter name: (type_identifier) @local.type)
(superclass (type . (type_identifier) @extends))
(mixins (type . (type_identifier) @extends))
(interfaces (type . (type_identifier) @implements))
(new_expression type: (type . (type_identifier) @call.type))
(const_object_expression type: (type . (type_identifier) @call.type))
(type (type_identifier) @reference)

(call_expression
  function: (identifier) @_runner
  arguments: (arguments (function_expression) @test.block)
  (#any-of? @_runner "test" "testWidgets" "group"))
(call_expression function: (identifier) @call.any)
(call_expression function: (instantiation_expression function: (identifier) @call.any))
(call_expression function: (member_expression object: "this" property: (identifier) @call.this))
(call_expression function: (member_expression object: (identifier) @receiver property: (identifier) @call.member))
(call_expression function: (member_expression property: (identifier) @call.member))
(call_expression function: (null_aware_member_expression property: (identifier) @call.member))
(call_expression function: (instantiation_expression function: (member_expression property: (identifier) @call.member)))
(cascade_call_expression property: (identifier) @call.member)
