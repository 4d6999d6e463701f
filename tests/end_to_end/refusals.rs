use footfall_client::Call;
use footfall_client::proto::{self, Reason};

use crate::harness::*;

fn bad_move(spoil: impl FnOnce(&mut proto::Position)) -> proto::Command {
    let mut command = move_to(PLAYER, road(2.0));
    spoil(command.to.as_mut().unwrap());
    command.into_command()
}

fn bad_spawn(spoil: impl FnOnce(&mut proto::Object, &mut proto::Body)) -> proto::Command {
    let mut command = spawn(human(7), road(20.0));
    spoil(command.object.as_mut().unwrap(), command.at.as_mut().unwrap());
    command.into_command()
}

/// Each bad command, with the start of the field that its refusal should name.
fn bad_commands() -> Vec<(&'static str, proto::Command)> {
    let nan = Some(proto::Vec3 { x: f32::NAN, y: 0.0, z: 0.0 });
    let endless = Some(proto::Vec3 { x: 0.0, y: 0.0, z: f32::INFINITY });
    vec![
        ("to.origin", bad_move(|to| to.origin = nan)),
        ("to.origin", bad_move(|to| to.origin = endless)),
        ("to.origin", bad_move(|to| to.origin = None)),
        ("to.rotation", bad_move(|to| to.rotation = Some(proto::Rotation::default()))),
        ("to.cell", bad_move(|to| to.cell = 0xFFFF_0001)),
        ("to", bad_move(|to| to.cell = 0x0101_0001)),
        ("to", proto::Move { id: PLAYER, ..Default::default() }.into_command()),
        ("velocity", proto::Move { velocity: nan, ..move_to(PLAYER, road(2.0)) }.into_command()),
        ("id", move_to(99, road(2.0)).into_command()),
        ("dt", proto::Step { id: PLAYER, dt: f32::NAN, velocity: None }.into_command()),
        ("object.scale", bad_spawn(|object, _| object.scale = Some(0.0))),
        ("object.scale", bad_spawn(|object, _| object.scale = Some(1e30))),
        ("object.setup", bad_spawn(|object, _| object.setup = 0x0200_DEAD)),
        ("object.kind", bad_spawn(|object, _| object.kind = 99)),
        ("object.id", bad_spawn(|object, _| object.id = PLAYER)),
        ("at.cell", bad_spawn(|_, at| at.cell = 0x8080_0041)),
        ("at.cell", bad_spawn(|_, at| at.cell = 0x8080_7777)),
        ("landblock", proto::UnloadLandblock { landblock: 0x8080 }.into_command()),
        ("time", proto::Command { time: Some(f64::NAN), ..bad_move(|_| ()) }),
        ("action", proto::Command::default()),
    ]
}

#[tokio::test]
async fn bad_input_is_refused_by_field_and_changes_nothing_and_its_batch_carries_on() {
    let service = Service::start().await;
    enter(&service.client, PLAYER, road(1.0)).await;
    let before = service.client.call(proto::Get { id: PLAYER }).await.unwrap();
    let mut stream = service.client.stream().await.unwrap();

    for (field, command) in bad_commands() {
        let batch = vec![command.clone(), proto::Get { id: PLAYER }.into_command()];
        let [refused, after] = stream.exchange(batch).await.unwrap().try_into().unwrap();
        let refused = refusal(proto::Move::output(refused));
        let named = refused.field.starts_with(field) && refused.message.contains(field);
        assert!(named, "{command:?} should be refused for {field}: {refused:?}");
        assert_eq!(proto::Get::output(after).unwrap(), before);
    }
    assert_eq!(service.metric("footfall_objects").await, 1.0);
}

#[tokio::test]
async fn a_limit_is_named_when_it_is_reached() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_LIMITS__OBJECTS", "1");
    let service = Service::run(command).await;
    enter(&service.client, PLAYER, road(1.0)).await;

    let refused = refusal(service.client.call(inn_door()).await);
    assert_eq!(refused.reason(), Reason::Limit);
    assert!(refused.message.contains("objects = 1"), "{refused:?}");
}

#[tokio::test]
async fn a_message_past_the_limit_fails_its_call_and_no_other() {
    let mut command = serve(&[]);
    command.env("FOOTFALL_LIMITS__MESSAGE_BYTES", "1000");
    let service = Service::run(command).await;
    let batch = |count| vec![move_to(PLAYER, road(1.0)).into_command(); count];

    assert_eq!(code(service.client.execute(batch(100)).await), tonic::Code::ResourceExhausted);
    assert_eq!(service.client.execute(batch(10)).await.unwrap().len(), 10);
}
