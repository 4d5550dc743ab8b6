//! A pod's volumes.

mod claims;
mod drivers;
mod files;

pub use claims::drop_unknown_data_source;
use k8s_openapi::api::core::v1 as core;
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use validation_runtime::{Context, Error, Validate};

use crate::Builtin;
use crate::support::text::no_step_up;

/// One without a source is an `emptyDir`.
#[derive(Validate)]
#[k8s(remote = core::Volume, family = Builtin)]
#[k8s(custom(initiator_fits, fields(name, iscsi.initiator_name, iscsi.target_portal)))]
struct Volume {
    #[k8s(required, format = "k8s-short-name")]
    name: String,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    aws_elastic_block_store: Option<core::AWSElasticBlockStoreVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    azure_disk: Option<core::AzureDiskVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(secret_name, required), subfield(share_name, required))]
    azure_file: Option<core::AzureFileVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(monitors, required))]
    cephfs: Option<core::CephFSVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    cinder: Option<core::CinderVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    config_map: Option<core::ConfigMapVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    csi: Option<core::CSIVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    downward_api: Option<core::DownwardAPIVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    empty_dir: Option<core::EmptyDirVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    ephemeral: Option<core::EphemeralVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    fc: Option<core::FCVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    flex_volume: Option<core::FlexVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    flocker: Option<core::FlockerVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    gce_persistent_disk: Option<core::GCEPersistentDiskVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    git_repo: Option<core::GitRepoVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(endpoints, required), subfield(path, required))]
    glusterfs: Option<core::GlusterfsVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    host_path: Option<core::HostPathVolumeSource>,
    #[cfg(k8s_since = "1.35")]
    #[k8s(zero_or_one_of_member, with = Builtin)]
    image: Option<core::ImageVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    iscsi: Option<core::ISCSIVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    nfs: Option<core::NFSVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(claim_name, required))]
    persistent_volume_claim: Option<core::PersistentVolumeClaimVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(pd_id, required))]
    photon_persistent_disk: Option<core::PhotonPersistentDiskVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(volume_id, required))]
    portworx_volume: Option<core::PortworxVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    projected: Option<core::ProjectedVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    quobyte: Option<core::QuobyteVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(monitors, required), subfield(image, required))]
    rbd: Option<core::RBDVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    scale_io: Option<core::ScaleIOVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    secret: Option<core::SecretVolumeSource>,
    #[k8s(zero_or_one_of_member, with = Builtin)]
    storageos: Option<core::StorageOSVolumeSource>,
    #[k8s(zero_or_one_of_member, subfield(volume_path, required))]
    vsphere_volume: Option<core::VsphereVirtualDiskVolumeSource>,
}

#[derive(Validate)]
#[k8s(remote = core::EmptyDirVolumeSource, family = Builtin)]
struct EmptyDirVolumeSource {
    #[k8s(minimum = 0)]
    size_limit: Option<Quantity>,
}

#[derive(Validate)]
#[k8s(remote = core::HostPathVolumeSource, family = Builtin)]
struct HostPathVolumeSource {
    #[k8s(required, custom = no_step_up)]
    path: String,
    #[k8s(zero_is_none)]
    #[k8s(enum_values(
        "Directory",
        "DirectoryOrCreate",
        "File",
        "FileOrCreate",
        "Socket",
        "CharDevice",
        "BlockDevice"
    ))]
    type_: Option<String>,
}

#[derive(Validate)]
#[k8s(remote = core::ImageVolumeSource, family = Builtin)]
struct ImageVolumeSource {
    #[k8s(zero_is_none, enum_values("Always", "IfNotPresent", "Never"))]
    pull_policy: Option<String>,
}

/// The volume's name and the portal make the name of the initiator's interface.
fn initiator_fits(volume: &core::Volume, _: Option<&core::Volume>, context: &Context) {
    if let Some(iscsi) = &volume.iscsi
        && iscsi.initiator_name.is_some()
        && volume.name.len() + iscsi.target_portal.len() > 63
    {
        let demand = "must have at most 63 bytes together with iscsi.targetPortal when iscsi.initiatorName is set";
        context
            .report(Error::invalid(context.path().child("name"), demand).with_value(&volume.name));
    }
}
