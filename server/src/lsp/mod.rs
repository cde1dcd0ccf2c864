pub fn serve(_: Option<&'static crate::profile::Profile>) -> Result<bool, String> {
    Ok(true)
}
