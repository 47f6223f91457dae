//! `#[derive(FromFields)]`. It is documented where it is exported, in `ringback_contract::fields`.

use heck::ToLowerCamelCase;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, Data, DeriveInput, Expr, ExprLit, Field, Lit, LitStr, Meta, Type};

#[proc_macro_derive(FromFields, attributes(fields))]
pub fn derive_from_fields(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    syn::parse(input).and_then(expand).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// What `#[fields(...)]` says on a struct.
#[derive(Default)]
struct StructOptions {
    snake_case: bool,
    allow_unknown: bool,
    forbid: Vec<Expr>,
    check: Option<Expr>,
    example: Option<Expr>,
}

impl StructOptions {
    fn parse(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("fields")) {
            attribute.parse_nested_meta(|option| {
                match option.path.require_ident()?.to_string().as_str() {
                    "snake_case" => options.snake_case = true,
                    "allow_unknown" => options.allow_unknown = true,
                    "forbid" => options.forbid.push(option.value()?.parse()?),
                    "check" => options.check = Some(option.value()?.parse()?),
                    "example" => options.example = Some(option.value()?.parse()?),
                    _ => {
                        return Err(
                            option.error("expected snake_case, allow_unknown, forbid, check or example")
                        );
                    }
                }
                Ok(())
            })?;
        }
        Ok(options)
    }
}

fn is_flattened(field: &Field) -> syn::Result<bool> {
    let Some(attribute) = field.attrs.iter().find(|attribute| attribute.path().is_ident("fields")) else {
        return Ok(false);
    };
    attribute.parse_nested_meta(|option| {
        if option.path.is_ident("flatten") { Ok(()) } else { Err(option.error("expected flatten")) }
    })?;
    Ok(true)
}

/// The doc comment as one line.
fn description(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => match &doc.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(LitStr::value(text).trim().to_owned()),
            _ => None,
        },
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join(" ")
}

/// The `T` of a type that is written `Option<T>`.
fn optional_type(declared: &Type) -> Option<&syn::GenericArgument> {
    let Type::Path(path) = declared else { return None };
    match &path.path.segments.last().filter(|segment| segment.ident == "Option")?.arguments {
        syn::PathArguments::AngleBracketed(arguments) => arguments.args.first(),
        _ => None,
    }
}

/// The code that one field adds to `read`, to the struct that `read` returns, and to `describe`.
struct FieldCode {
    read: TokenStream,
    value: TokenStream,
    describe: TokenStream,
}

fn field_code(field: &Field, options: &StructOptions) -> syn::Result<FieldCode> {
    let ident = field.ident.as_ref().ok_or_else(|| syn::Error::new_spanned(field, "a field needs a name"))?;
    let declared = &field.ty;
    if is_flattened(field)? {
        return Ok(FieldCode {
            read: quote!(let #ident = <#declared as FromFields>::read(reader);),
            value: quote!(#ident: #ident?),
            describe: quote!(<#declared as FromFields>::describe(schema);),
        });
    }
    let name = if options.snake_case { ident.to_string() } else { ident.to_string().to_lower_camel_case() };
    let about = description(&field.attrs);
    if about.is_empty() {
        return Err(syn::Error::new_spanned(
            field,
            "a field needs a doc comment, which is its OpenAPI description",
        ));
    }
    Ok(match optional_type(declared) {
        Some(inner) => FieldCode {
            read: quote!(let #ident = reader.optional::<#inner>(#name);),
            value: quote!(#ident),
            describe: quote!(schema.add_field::<#inner>(#name, #about, false);),
        },
        None => FieldCode {
            read: quote!(let #ident = reader.required::<#declared>(#name);),
            value: quote!(#ident: #ident?),
            describe: quote!(schema.add_field::<#declared>(#name, #about, true);),
        },
    })
}

fn expand(input: DeriveInput) -> syn::Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(syn::Error::new_spanned(&input, "only a struct can be read from fields"));
    };
    let options = StructOptions::parse(&input.attrs)?;
    let fields: Vec<_> =
        data.fields.iter().map(|field| field_code(field, &options)).collect::<Result<_, _>>()?;
    let reads = fields.iter().map(|field| &field.read);
    let values = fields.iter().map(|field| &field.value);
    let descriptions = fields.iter().map(|field| &field.describe);
    let forbid = options.forbid.iter();
    let check = options.check.iter();
    let example = options.example.iter();
    let allow_unknown = options.allow_unknown;
    let ident = &input.ident;
    let name = ident.to_string();

    Ok(quote! {
        const _: () = {
            use ::ringback_contract::fields::{FieldReader, FromFields, ObjectSchema, schema};
            use ::utoipa::openapi::path::{Parameter, ParameterIn};
            use ::utoipa::openapi::{RefOr, Schema};

            impl FromFields for #ident {
                const NAME: &'static str = #name;
                const ALLOWS_UNKNOWN: bool = #allow_unknown;

                fn read(reader: &mut FieldReader<'_>) -> Option<Self> {
                    #(reader.forbid(#forbid);)*
                    #(#reads)*
                    #(#check(reader);)*
                    Some(Self { #(#values),* })
                }

                fn describe(schema: &mut ObjectSchema) {
                    #(#descriptions)*
                    #(schema.set_example(#example);)*
                }
            }

            impl ::utoipa::PartialSchema for #ident {
                fn schema() -> RefOr<Schema> {
                    schema::body::<Self>()
                }
            }

            impl ::utoipa::ToSchema for #ident {
                fn schemas(all: &mut Vec<(String, RefOr<Schema>)>) {
                    all.extend(schema::referenced_by::<Self>());
                }
            }

            impl ::utoipa::IntoParams for #ident {
                fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
                    schema::query_parameters::<Self>()
                }
            }
        };
    })
}
